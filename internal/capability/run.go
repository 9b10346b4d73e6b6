package capability

import (
	"context"
	"errors"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/cache"

	"github.com/telark/apiserver/internal/capability/reconciler"
	"github.com/telark/apiserver/internal/capability/v1alpha3"
	"github.com/telark/apiserver/internal/platform/manager"
)

// name is the name of the leader-election Lease and of the field manager.
const name = "telark-capabilities"

func (o *options) run(ctx context.Context) error {
	mgr, live, err := o.New(manager.Program{Lease: name, FieldOwner: name, AddToScheme: v1alpha3.AddToScheme, Cache: cache.Options{DefaultTransform: trim}})
	if err != nil {
		return err
	}
	if err := errors.Join(mgr.Add(seeder{live}), reconciler.Setup(mgr, live, o.platform)); err != nil {
		return err
	}
	return mgr.Start(ctx)
}

// trim keeps only the name, namespace, UID and resourceVersion of the objects in metadata-only watches.
// Annotations must not be cached, because kubectl apply copies a Secret's values into one.
func trim(obj any) (any, error) {
	switch obj := obj.(type) {
	case *metav1.PartialObjectMetadata:
		obj.ObjectMeta = metav1.ObjectMeta{Namespace: obj.Namespace, Name: obj.Name, UID: obj.UID, ResourceVersion: obj.ResourceVersion}
	case metav1.Object:
		obj.SetManagedFields(nil)
	}
	return obj, nil
}
