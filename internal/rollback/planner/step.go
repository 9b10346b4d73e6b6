package planner

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/gitops/marks"
	"github.com/telark/apiserver/internal/history/change"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// Step is what a rollback does with one object.
type Step struct {
	Ref    v1alpha1.ResourceRef
	Kind   inventory.Kind
	Action v1alpha1.RestoreAction
	// Message says what is not restored, and why.
	Message string

	// Live is the object in the cluster and Current its manifest. Both are nil if it does not exist.
	Live    client.Object
	Current *unstructured.Unstructured
	// Target is the snapshot's manifest. Fields that are not restored have their live values.
	// It is nil if the object is not in the snapshot, or cannot be decrypted.
	Target *unstructured.Unstructured
	// Autoscaled is whether an autoscaler owns the replicas.
	Autoscaled bool
	// Owner describes the custom resource whose operator writes the object, if one does.
	Owner string
	// Writers are the object's field managers when the snapshot was taken, if the snapshot has them.
	Writers []inventory.Writer
}

// Writes reports whether the step changes the cluster.
func (s Step) Writes() bool {
	return s.Action == v1alpha1.ActionCreate || s.Action == v1alpha1.ActionUpdate
}

// Terminating reports whether an object that should match the snapshot is on its way out.
func (s Step) Terminating() bool {
	return s.Action != v1alpha1.ActionSkip && s.Live != nil && s.Live.GetDeletionTimestamp() != nil
}

// Source returns the GitOps object that applies the step's object, and so could undo the step.
func (s Step) Source() marks.Source {
	marked := cmp.Or[client.Object](s.Live, s.Target)
	source := marks.SourceOf(marked)
	// An annotation can be far longer than any real name, and a hold stores the source of each object.
	source.Namespace, source.Name = change.Clip(source.Namespace), change.Clip(source.Name)
	return source
}

// Diff returns how the object differs from its target. It holds the values of Secrets.
func (s Step) Diff() []change.Difference {
	if s.Current == nil || s.Target == nil {
		return nil
	}
	return change.Diff(s.Ref.Kind, s.Current.Object, s.Target.Object)
}

// decide sets the action of a step that has a target.
func (s *Step) decide(includeSecrets bool) {
	switch s.Action = v1alpha1.ActionCreate; {
	case s.Current == nil && s.Kind.Name == inventory.Claim:
		s.Message = "the claim comes back, but not the data that its volume held"
	case s.Current == nil && s.Kind.Name == inventory.Service:
		if address, _, _ := unstructured.NestedString(s.Target.Object, "spec", "clusterIP"); address == "" {
			s.Message = "the Service comes back with a new cluster IP"
		}
	case s.Current != nil:
		s.keepWhatCannotGoBack()
		if s.Action = v1alpha1.ActionUpdate; reflect.DeepEqual(s.Current.Object, s.Target.Object) {
			s.Action = v1alpha1.ActionNone
		}
	}
	switch {
	case !s.Writes() && s.Message != "" && s.Kind.Name == inventory.Claim:
		s.Action = v1alpha1.ActionSkip
	case !s.Writes():
	case s.Owner != "":
		s.Action, s.Message = v1alpha1.ActionSkip, "the operator of the "+s.Owner+" writes it, and would overwrite it"
	case s.Kind.Name == inventory.Job:
		s.Action, s.Message = v1alpha1.ActionSkip, "restoring a Job would run it again; do that yourself if you want it"
	case s.Kind.Name == inventory.Secret && !includeSecrets:
		s.Action, s.Message = v1alpha1.ActionSkip, "the Secret differs from the snapshot, and is restored only with includeSecrets"
	}
}

func (s *Step) keepWhatCannotGoBack() {
	live, _ := s.Current.Object["spec"].(map[string]any)
	wanted, _ := s.Target.Object["spec"].(map[string]any)
	switch {
	case s.Autoscaled && live["replicas"] != wanted["replicas"] && live["replicas"] != int64(0): // Zero switches an autoscaler off.
		s.Message = fmt.Sprintf("an autoscaler owns the replicas, which stay at %v", live["replicas"])
		wanted["replicas"] = live["replicas"]
	case s.Kind.Name == inventory.Claim && !reflect.DeepEqual(live, wanted):
		s.Message = "a claim keeps its size and its volume"
		s.Target.Object["spec"] = live
	}
}

// Desired returns the object to write: the target, plus the live fields that the cluster manages.
// If held is true, it has the annotation that makes a Kustomization skip it.
func (s Step) Desired(held bool) (*unstructured.Unstructured, error) {
	desired, annotations := s.Target.DeepCopy(), map[string]string{}
	maps.Copy(annotations, desired.GetAnnotations())
	if s.Live != nil {
		desired.SetResourceVersion(s.Live.GetResourceVersion())
		desired.SetFinalizers(s.Live.GetFinalizers())
		desired.SetOwnerReferences(s.Live.GetOwnerReferences())
		for key, value := range s.Live.GetAnnotations() {
			if inventory.Incidental(key) {
				annotations[key] = value
			}
		}
		if err := keepAllocated(desired, s.Live); err != nil {
			return nil, err
		}
	}
	if held {
		marks.Mark(annotations)
	}
	desired.SetAnnotations(annotations)
	return desired, nil
}

// keepAllocated copies the allocated fields that manifests omit, and that an update would otherwise clear.
func keepAllocated(desired *unstructured.Unstructured, live client.Object) error {
	switch typed := live.(type) {
	case *corev1.PersistentVolumeClaim:
		return unstructured.SetNestedField(desired.Object, typed.Spec.VolumeName, "spec", "volumeName")
	case *corev1.ServiceAccount:
		content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(typed)
		desired.Object["secrets"] = content["secrets"]
		return err
	}
	return nil
}

// Result returns a step's result before anything is written.
func Result(step Step) v1alpha1.RollbackResult {
	outcome := map[v1alpha1.RestoreAction]v1alpha1.RestoreOutcome{
		v1alpha1.ActionCreate: v1alpha1.OutcomePending, v1alpha1.ActionUpdate: v1alpha1.OutcomePending,
		v1alpha1.ActionNone: v1alpha1.OutcomeUnchanged, v1alpha1.ActionSkip: v1alpha1.OutcomeSkipped, v1alpha1.ActionLeave: v1alpha1.OutcomeLeft,
	}[step.Action]
	return v1alpha1.RollbackResult{ResourceRef: step.Ref, APIVersion: step.Kind.CustomAPIVersion(), Action: step.Action, Outcome: outcome, Message: change.Clip(step.Message)}
}
