package installation

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

var specPath = field.NewPath("spec")

// FindSnapshot returns the snapshot that a request means.
func FindSnapshot(status *v1alpha1.ApplicationStatus, spec v1beta1.RollbackSpec) (v1alpha1.SnapshotRef, *field.Error) {
	selector := v1alpha1.Installation{Namespace: spec.Namespace, Release: spec.Release}
	if spec.SnapshotID != "" {
		return snapshotByID(status, selector, spec.SnapshotID)
	}
	name, invalid := chooseInstallation(status, selector, spec)
	if invalid != nil {
		return v1alpha1.SnapshotRef{}, invalid
	}
	if spec.To != "" {
		return wayBack(status, name, spec.To)
	}
	if ref := at(status, name, spec.Generation); ref != nil {
		return *ref, nil
	}
	return v1alpha1.SnapshotRef{}, field.Invalid(specPath.Child("generation"), spec.Generation, "the application has no such snapshot; "+Existing(status, name))
}

func snapshotByID(status *v1alpha1.ApplicationStatus, selector v1alpha1.Installation, id string) (v1alpha1.SnapshotRef, *field.Error) {
	i := slices.IndexFunc(status.Snapshots, func(ref v1alpha1.SnapshotRef) bool { return ref.ID == id })
	if i < 0 {
		return v1alpha1.SnapshotRef{}, field.Invalid(specPath.Child("snapshotID"), id,
			"the application has no such snapshot, and it is neither last-healthy nor previous; "+Existing(status, selector))
	}
	ref := status.Snapshots[i]
	if !selector.Selects(ref.Installation()) {
		return v1alpha1.SnapshotRef{}, field.Invalid(specPath.Child("snapshotID"), id,
			fmt.Sprintf("it is a snapshot of %s, not of %s", Describe(ref.Installation()), Describe(selector)))
	}
	return ref, nil
}

// chooseInstallation never infers the installation from a generation. Someone who asks for the generation before
// production's bad release would otherwise roll back staging.
func chooseInstallation(status *v1alpha1.ApplicationStatus, selector v1alpha1.Installation, spec v1beta1.RollbackSpec) (v1alpha1.Installation, *field.Error) {
	names, all := Names(status, selector), Names(status, v1alpha1.Installation{})
	switch {
	case len(all) == 0:
		return selector, nil
	case len(names) == 0 && len(Names(status, v1alpha1.Installation{Namespace: spec.Namespace})) == 0:
		return selector, field.Invalid(specPath.Child("namespace"), spec.Namespace, "the application is not there; it has "+Describe(all...))
	case len(names) == 0:
		return selector, field.Invalid(specPath.Child("release"), spec.Release, "the application has no such release; it has "+Describe(all...))
	case len(names) == 1:
		return names[0], nil
	case names[0].Namespace != names[len(names)-1].Namespace:
		return selector, field.Required(specPath.Child("namespace"), "the application has "+Describe(names...)+"; say which, with --in")
	}
	message := "the application has several releases: " + Describe(names...) + "; say which, with --release"
	if names[0].Release == "" {
		message += ", or name a snapshot by its id"
	}
	return selector, field.Required(specPath.Child("release"), message)
}

func wayBack(status *v1alpha1.ApplicationStatus, name v1alpha1.Installation, to v1beta1.RollbackTarget) (v1alpha1.SnapshotRef, *field.Error) {
	var in v1alpha1.InstallationStatus
	if known := status.InstallationNamed(name); known != nil {
		in = *known
	}
	id, lack := in.Previous, "there is no snapshot from before a release"
	if to == v1beta1.ToLastHealthy {
		id, lack = in.LastHealthy, "no snapshot is of a generation whose rollout finished with ready pods, so try previous or a generation"
	}
	if id == "" {
		return v1alpha1.SnapshotRef{}, field.Invalid(specPath.Child("to"), to, lack+"; "+Existing(status, name))
	}
	return snapshotByID(status, name, id)
}

// Existing lists the latest snapshots that a selector matches.
func Existing(status *v1alpha1.ApplicationStatus, selector v1alpha1.Installation) string {
	const most = 20
	var listed []string
	for _, ref := range status.Snapshots {
		if selector.Selects(ref.Installation()) {
			listed = append(listed, fmt.Sprintf("generation %d in %s (%s)", ref.Generation, ref.Installation(), ref.ID))
		}
	}
	switch {
	case len(listed) == 0:
		return "it has none"
	case len(listed) > most:
		return "its latest are " + strings.Join(listed[len(listed)-most:], ", ")
	}
	return "it has " + strings.Join(listed, ", ")
}

// at returns the snapshot of an installation as it was at a generation, which may be that of another installation's
// entry. It returns nil if that snapshot is gone, or was never taken.
func at(status *v1alpha1.ApplicationStatus, name v1alpha1.Installation, generation int64) *v1alpha1.SnapshotRef {
	var found *v1alpha1.SnapshotRef
	for _, ref := range snapshotsOf(status, name) {
		if ref.Generation <= generation {
			found = ref
		}
	}
	if found == nil || found.Generation == generation || generation < found.SupersededBy {
		return found
	}
	if in := status.InstallationNamed(name); in != nil && found == current(status, in) && generation <= status.History.Generation {
		return found
	}
	return nil
}
