package rollback

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/platform/safetext"
	"github.com/telark/apiserver/internal/rollback/handover"
	"github.com/telark/apiserver/internal/rollback/planner"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// handOver gives a restored object's fields to the tool that deploys it. That takes a second request, because
// Kubernetes gives each changed field to whoever changes it. If obj is nil, it reads the object first.
// The object is restored either way, so a failure is only noted.
func (x *execution) handOver(ctx context.Context, step planner.Step, obj *unstructured.Unstructured) {
	restored := handover.Restored{
		Created: x.result(step.Ref).Action == v1alpha1.ActionCreate,
		Stored:  step.Stored, Target: step.Target, Writers: step.Writers, Autoscaled: step.Autoscaled,
	}
	if !restored.Created {
		restored.Before = step.Live.GetManagedFields()
	}
	var decided handover.Handover
	err := retryTransient(func() (err error) {
		if restored.Object, obj = obj, nil; restored.Object == nil {
			if restored.Object, err = x.readWhole(ctx, step); err != nil {
				return err
			}
		}
		if decided, err = handover.Decide(restored); err != nil || len(decided.ManagedFields) == 0 {
			return err
		}
		return x.keepBooks(ctx, restored.Object, decided)
	})
	if err != nil {
		x.note("%s: its fields are still owned by %s, so the next server-side apply needs --force-conflicts, and may leave some behind: %v",
			step.Ref, handover.FieldManager, step.Redact(err))
	} else if decided.Shortfall != nil {
		x.note("%s: %v", step.Ref, decided.Shortfall)
	}
}

func (x *execution) keepBooks(ctx context.Context, obj *unstructured.Unstructured, decided handover.Handover) error {
	patch := client.MergeFromWithOptions(obj.DeepCopy(), client.MergeFromWithOptimisticLock{})
	obj.SetManagedFields(decided.ManagedFields)
	if decided.LastApplied != "" {
		if err := unstructured.SetNestedField(obj.Object, decided.LastApplied, "metadata", "annotations", corev1.LastAppliedConfigAnnotation); err != nil {
			return err
		}
	}
	return x.Live.Patch(ctx, obj, patch, client.FieldOwner(decided.Manager))
}

// prepareNextDeploy finishes the handovers that a crash may have cut short, and then brings Helm's records up to date.
func (x *execution) prepareNextDeploy(ctx context.Context) error {
	isOwn := func(entry metav1.ManagedFieldsEntry) bool { return entry.Manager == handover.FieldManager }
	for _, step := range x.steps {
		if step.Action == v1alpha1.ActionNone && x.hasWritten(step) && slices.ContainsFunc(step.Live.GetManagedFields(), isOwn) {
			x.handOver(ctx, step, nil)
		}
	}
	x.reviseHelmReleases(ctx)
	return nil
}

func (x *execution) hasWritten(step planner.Step) bool {
	outcome := x.result(step.Ref).Outcome
	return outcome == v1alpha1.OutcomeCreated || outcome == v1alpha1.OutcomeUpdated
}

func (x *execution) readWhole(ctx context.Context, step planner.Step) (*unstructured.Unstructured, error) {
	obj := &unstructured.Unstructured{}
	obj.SetGroupVersionKind(step.Kind.GroupVersionKind())
	return obj, x.Live.Get(ctx, client.ObjectKey{Namespace: step.Ref.Namespace, Name: step.Ref.Name}, obj)
}

// retryTransient tries a request for about two seconds. A workload that has just changed has its status written many times.
func retryTransient(do func() error) error {
	backoff := retry.DefaultBackoff
	backoff.Steps, backoff.Factor = 12, 1.5
	return retry.OnError(backoff, func(err error) bool {
		var refusal apierrors.APIStatus
		var network net.Error
		return errors.As(err, &refusal) && !permanent(err) || errors.As(err, &network)
	}, do)
}

func (x *execution) note(format string, args ...any) {
	const maxNotes, maxLength = 20, 1024
	text := safetext.Clip(fmt.Sprintf(format, args...), maxLength)
	if len(x.record.Notes) >= maxNotes {
		text = "more notes were left out"
	}
	if !slices.Contains(x.record.Notes, text) {
		x.record.Notes = append(x.record.Notes, text)
	}
}
