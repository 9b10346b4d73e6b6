package discovery

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/history/snapshot"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// The manifests of many kinds are handled alike, so they are not typed.
type manifest = *unstructured.Unstructured

// tooLarge uses the sizes in the index, so that the values of an oversized application are never read.
func (rs *reconcileState) tooLarge() bool {
	size := 0
	for _, o := range rs.objects {
		size += o.Size
	}
	return size > snapshot.MaxManifestBytes
}

// readValues reads the ConfigMaps and Secrets, whose values are not cached. They may be newer than
// the index. In that case they replace the indexed objects.
func (r *reconciler) readValues(ctx context.Context, rs *reconcileState) error {
	if rs.values != nil || rs.tooLarge() {
		return nil
	}
	rs.values = map[*inventory.Object]manifest{}
	var current []*inventory.Object
	for _, o := range rs.objects {
		if o.HoldsValues() {
			fresh, whole, err := r.readLive(ctx, o.Kind, o.Ref())
			if apierrors.IsNotFound(err) {
				continue
			} else if err != nil {
				return err
			}
			o, rs.values[fresh] = fresh, whole
		}
		current = append(current, o)
	}
	rs.objects = current
	return nil
}

func (r *reconciler) readLive(ctx context.Context, kind inventory.Kind, ref v1alpha1.ResourceRef) (*inventory.Object, manifest, error) {
	live := kind.New().(client.Object)
	if err := r.live.Get(ctx, client.ObjectKey{Namespace: ref.Namespace, Name: ref.Name}, live); err != nil {
		return nil, nil, err
	}
	o, err := r.Parser.Parse(kind, live)
	if err != nil {
		return nil, nil, err
	}
	whole, err := inventory.Manifest(kind, live)
	return o, whole, err
}
