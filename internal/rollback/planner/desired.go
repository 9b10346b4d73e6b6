package planner

import (
	"maps"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/gitops/marks"
)

// Desired returns the object to write: the target, plus the live fields that the cluster manages.
// If held is true, it has the annotation that makes a Kustomization skip it.
func (s Step) Desired(held bool) (*unstructured.Unstructured, error) {
	desired, annotations := s.Target.DeepCopy(), map[string]string{}
	maps.Copy(annotations, desired.GetAnnotations())
	s.askForFormerNodePorts(desired)
	s.askForChosenAddresses(desired)
	if s.Live != nil {
		desired.SetUID(s.Live.GetUID()) // Or the update of a Service that has just been deleted would create it.
		desired.SetResourceVersion(s.Live.GetResourceVersion())
		desired.SetFinalizers(s.Live.GetFinalizers())
		desired.SetOwnerReferences(s.Live.GetOwnerReferences())
		for key, value := range s.Live.GetAnnotations() {
			if at(s.Current, "metadata", "annotations", key) == nil { // Manifests leave it out.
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
