package action

import (
	"cmp"
	"fmt"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

func findSnapshot(app *application, spec v1beta1.RollbackSpec) (v1alpha1.SnapshotRef, *field.Error) {
	var found []v1alpha1.SnapshotRef
	namespaces := sets.New[string]()
	for _, ref := range app.Status.Snapshots {
		if (ref.ID == spec.SnapshotID || ref.Generation == spec.Generation) && cmp.Or(spec.Namespace, ref.Namespace) == ref.Namespace {
			found, namespaces = append(found, ref), namespaces.Insert(ref.Namespace)
		}
	}
	for _, current := range app.Status.Namespaces.Items {
		namespaces.Insert(current.Name)
	}
	switch {
	case len(found) == 0 && spec.SnapshotID != "":
		return v1alpha1.SnapshotRef{}, field.Invalid(specPath.Child("snapshotID"), spec.SnapshotID, "the application has no such snapshot; "+existing(app))
	case len(found) == 0:
		return v1alpha1.SnapshotRef{}, field.Invalid(specPath.Child("generation"), spec.Generation, "the application has no such snapshot; "+existing(app))
	case spec.SnapshotID == "" && spec.Namespace == "" && namespaces.Len() > 1:
		return v1alpha1.SnapshotRef{}, field.Required(specPath.Child("namespace"), fmt.Sprintf("the application is in %q; say which to roll back", sets.List(namespaces)))
	}
	return found[0], nil
}
