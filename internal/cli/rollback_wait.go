package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	appsv1 "k8s.io/client-go/kubernetes/typed/apps/v1"
	corev1 "k8s.io/client-go/kubernetes/typed/core/v1"

	"github.com/telark/apiserver/internal/cli/terminal"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/internal/rollback/pods"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

const (
	podPollInterval = 500 * time.Millisecond
	// steadyPolls is how often in a row the pods must be ready. Without a readiness probe, a pod is ready until it crashes.
	steadyPolls = 4
)

// A podCheck reads, with the caller's own rights, how far the pods of a finished rollback are.
type podCheck struct {
	*rollback
	application string
	record      *v1alpha1.RollbackRecord
	apps        appsv1.AppsV1Interface
	core        corev1.CoreV1Interface
}

// awaitPods waits until every workload of the snapshot runs its restored template, and is available.
func (r *rollback) awaitPods(ctx context.Context, application string, record *v1alpha1.RollbackRecord) error {
	if !slices.ContainsFunc(record.Results, keepsPods) {
		r.output.commentary(r.session).Linef("There is no Deployment, StatefulSet or DaemonSet to wait for.")
		return nil
	}
	check, err := r.newPodCheck(application, record)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, r.timeout)
	defer cancel()
	const restored = "the objects are restored, but "
	for reason, steady := "they could not be read", 0; ; {
		progress, err := check.all(ctx)
		if steady++; err != nil || progress.Reason != "" {
			steady = 0
		}
		switch {
		case apierrors.IsForbidden(err) || apierrors.IsUnauthorized(err):
			return fail(exitNoRights, restored+"their pods cannot be seen: %w", err)
		case err != nil: // The cluster may answer again before the timeout.
		case progress.Stuck:
			return fail(exitNo, restored+"the pods will not come up as they were: %s", progress.Reason)
		case steady == steadyPolls:
			r.output.commentary(r.session).Linef("%s", terminal.Green.Of("The restored pods are ready."))
			return nil
		default:
			reason = cmp.Or(progress.Reason, "they have only just become ready")
		}
		select {
		case <-time.After(podPollInterval):
		case <-ctx.Done():
			return fail(exitNo, restored+"the pods were not ready in %s: %s", r.timeout, reason)
		}
	}
}

func (r *rollback) newPodCheck(application string, record *v1alpha1.RollbackRecord) (podCheck, error) {
	check := podCheck{rollback: r, application: application, record: record}
	config, err := r.config()
	if err != nil {
		return check, err
	}
	if check.apps, err = appsv1.NewForConfig(config); err != nil {
		return check, err
	}
	check.core, err = corev1.NewForConfig(config)
	return check, err
}

// all returns the progress of a workload that is stuck, or else of one that is not done.
func (c podCheck) all(ctx context.Context) (worst pods.Progress, err error) {
	for _, result := range c.record.Results {
		if result.Action == v1alpha1.ActionLeave || result.Action == v1alpha1.ActionDelete {
			continue
		}
		progress, err := c.one(ctx, result)
		if err != nil {
			return progress, err
		}
		if progress.Stuck || progress.Reason != "" && worst.Reason == "" {
			worst = pods.Progress{Reason: result.Kind + "/" + result.Name + ": " + progress.Reason, Stuck: progress.Stuck}
		}
		if worst.Stuck {
			break
		}
	}
	return worst, nil
}

func keepsPods(result v1alpha1.RollbackResult) bool {
	return result.Kind == pods.Deployment || result.Kind == pods.StatefulSet || result.Kind == pods.DaemonSet
}

func (c podCheck) one(ctx context.Context, result v1alpha1.RollbackResult) (pods.Progress, error) {
	if !keepsPods(result) {
		return pods.Progress{}, nil
	}
	if result.Outcome == v1alpha1.OutcomeSkipped {
		if behind, err := c.awaitsOperator(ctx, result.ResourceRef); err != nil || behind {
			return pods.Progress{Reason: "its operator has not given it the snapshot's pods"}, err
		}
	}
	live, err := c.workload(ctx, result.ResourceRef)
	if apierrors.IsNotFound(err) {
		return pods.Progress{Reason: "it does not exist", Stuck: result.Outcome != v1alpha1.OutcomeSkipped}, nil
	} else if err != nil {
		return pods.Progress{}, err
	}
	workload, _ := pods.WorkloadOf(live)
	selector := metav1.ListOptions{LabelSelector: workload.Selector}
	if result.Kind == pods.Deployment {
		sets, err := c.apps.ReplicaSets(result.Namespace).List(ctx, selector)
		if err != nil && !apierrors.IsForbidden(err) { // Without them, only the reasons are less exact.
			return pods.Progress{}, err
		}
		workload = workload.WithReplicaSets(sets.Items)
	}
	selected, err := c.core.Pods(result.Namespace).List(ctx, selector)
	if err != nil {
		return pods.Progress{}, fmt.Errorf("listing pods: %w", err)
	}
	return workload.Progress(selected.Items, c.facts(result)), nil
}

func (c podCheck) workload(ctx context.Context, ref v1alpha1.ResourceRef) (runtime.Object, error) {
	kind, _ := inventory.KindNamed(ref.Kind)
	live := kind.New()
	return live, c.apps.RESTClient().Get().Namespace(ref.Namespace).Resource(kind.Resource).Name(ref.Name).Do(ctx).Into(live)
}

// awaitsOperator reports whether the pod spec of a workload that an operator writes still differs from the snapshot's.
func (c podCheck) awaitsOperator(ctx context.Context, ref v1alpha1.ResourceRef) (bool, error) {
	diff := &v1beta1.Rollback{Spec: v1beta1.RollbackSpec{SnapshotID: c.record.TargetSnapshotID, DiffOnly: true}}
	err := c.act(ctx, diff, applications, c.application, "rollback", true)
	if apierrors.IsInvalid(err) { // Retention has dropped the snapshot.
		return false, nil
	}
	return slices.ContainsFunc(diff.Status.Preview, func(object v1beta1.ObjectPreview) bool {
		return object.ResourceRef == ref && slices.ContainsFunc(object.Diff, func(d v1beta1.FieldDiff) bool { return strings.HasPrefix(d.Field, "spec.template.spec") })
	}), err
}

func (c podCheck) facts(workload v1alpha1.RollbackResult) pods.Rollback {
	facts := pods.Rollback{SnapshotTaken: c.snapshotTaken, Started: c.record.StartedAt.Time, Changed: pods.Configuration{}}
	for _, result := range c.record.Results {
		// Only the server knows which keys changed. It gives no advice for a workload that reads none of them.
		if workload.Pods != "" && result.FingerprintAfter != "" {
			facts.Changed[inventory.Local{Kind: result.Kind, Name: result.Name}] = nil
		}
	}
	return facts
}
