package discovery

import (
	"context"
	"errors"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/history/snapshot"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// The manifests of many kinds are handled alike, so they are not typed.
type manifest = *unstructured.Unstructured

// errOutdated means that the informers have yet to report a write. That report queues the application.
var errOutdated = errors.New("the installation changed before its snapshot was stored")

// manifestsOf returns the objects' whole manifests. It reads the ConfigMaps and Secrets, whose values are not cached.
func (r *reconciler) manifestsOf(ctx context.Context, objects []*inventory.Object) ([]manifest, error) {
	size := 0
	for _, o := range objects {
		size += o.Size
	}
	if size > snapshot.MaxManifestBytes {
		return nil, snapshot.ErrTooLarge
	}
	var manifests []manifest
	for _, o := range objects {
		if !o.HoldsValues() {
			manifests = append(manifests, o.Content())
			continue
		}
		switch fresh, whole, err := r.readLive(ctx, o.Kind, o.Ref()); {
		case apierrors.IsNotFound(err), err == nil && fresh.Digest != o.Digest:
			return nil, errOutdated // The entry and its snapshot must describe the same values.
		case err != nil:
			return nil, err
		default:
			manifests = append(manifests, whole)
		}
	}
	return manifests, nil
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
