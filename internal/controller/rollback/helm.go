package rollback

import (
	"context"
	"errors"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/telark/apiserver/internal/gitops/marks"
	"github.com/telark/apiserver/internal/rollback/helmrecord"
	"github.com/telark/apiserver/internal/rollback/planner"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// A helmRelease is named by the marks on its objects.
type helmRelease struct {
	name, namespace string
	// fluxNamespace is that of its HelmRelease, where Flux stores the records by default.
	fluxNamespace string
}

func helmReleaseOf(step planner.Step) helmRelease {
	marked := step.Live
	if step.Target != nil {
		marked = step.Target
	}
	if marked == nil {
		return helmRelease{}
	}
	release := helmRelease{name: marks.HelmReleaseOf(marked), namespace: marked.GetAnnotations()["meta.helm.sh/release-namespace"]}
	if source := marks.SourceOf(marked); source.Kind == marks.HelmRelease {
		release.fluxNamespace = source.Namespace
	}
	return release
}

// reviseHelmReleases adds a revision to each release whose objects the rollback has changed.
func (x *execution) reviseHelmReleases(ctx context.Context) {
	var done []helmRelease
	for _, step := range x.steps {
		release, changed := helmReleaseOf(step), x.hasWritten(step) || x.result(step.Ref).Outcome == v1alpha1.OutcomeDeleted
		if release.name == "" || release.namespace == "" || !changed || slices.Contains(done, release) {
			continue
		}
		done = append(done, release)
		switch err := retryTransient(func() error { return x.revise(ctx, release) }); {
		case errors.Is(err, errNoHelmRecord):
			x.note("Helm has no record of the release %[1]s in %[2]s. `helm upgrade --install %[1]s CHART -n %[2]s` adopts the restored objects. "+
				"With Helm 3, install the restored version first, or the fields that a later one lacks stay behind", release.name, release.namespace)
		case err != nil:
			x.note("Helm's record of the release %[1]s does not describe the restored objects, so an upgrade may be refused, or leave fields and objects behind. "+
				"Find the restored revision with `helm history %[1]s -n %[2]s`, and run `helm rollback %[1]s REVISION -n %[2]s`. The cause: %[3]v",
				release.name, release.namespace, err)
		}
	}
}

func (x *execution) revise(ctx context.Context, release helmRelease) error {
	storage, err := findHelmStorage(ctx, x.writer, release)
	if err != nil {
		return err
	}
	rollback, err := x.describeFor(ctx, release)
	if err != nil {
		return err
	}
	load := func(number int) (*helmrecord.Record, error) {
		_, record, err := storage.load(ctx, number)
		return record, err
	}
	revised, err := helmrecord.Release{Revisions: storage.revisions, Load: load}.Revise(rollback)
	if err != nil || revised == nil {
		return err
	}
	if err := storage.add(ctx, revised); err != nil {
		return err
	}
	if revised.Restored {
		x.note("The Helm release %s has the new revision %d, with the chart and the values of the restored state", release.name, revised.Record.Version)
	} else {
		x.note("The Helm release %s has the new revision %d. Its chart and values did not go back, because no earlier revision matches all of its objects. "+
			"Give the next upgrade all of its values: with --reuse-values, or with none, it deploys again what you rolled back", release.name, revised.Record.Version)
	}
	return nil
}

func (x *execution) describeFor(ctx context.Context, release helmRelease) (helmrecord.Rollback, error) {
	rollback := helmrecord.Rollback{ID: x.record.ID, Now: x.Clock.Now()}
	if target, found := x.snapshot(x.record.TargetSnapshotID); found {
		rollback.TakenAt = target.TakenAt.Truncate(time.Second) // As a creationTimestamp is.
	}
	for _, step := range x.steps {
		switch outcome := x.result(step.Ref).Outcome; {
		case outcome == v1alpha1.OutcomeLeft:
			rollback.Left = append(rollback.Left, step.Ref)
		case outcome == v1alpha1.OutcomeDeleted:
			rollback.Deleted = append(rollback.Deleted, step.Ref)
		case helmReleaseOf(step) == release && (x.hasWritten(step) || outcome == v1alpha1.OutcomeUnchanged):
			live, err := x.readWhole(ctx, step)
			if err != nil {
				return rollback, err
			}
			object := helmrecord.Object{Unstructured: live, Outcome: outcome, Autoscaled: step.Autoscaled}
			if step.Kind.Workload && x.hasWritten(step) {
				object.AdmittedFrom = func(manifest *unstructured.Unstructured) bool { return x.wouldKeep(ctx, live, manifest) }
			}
			rollback.Objects = append(rollback.Objects, object)
		}
	}
	return rollback, nil
}
