package action

import (
	"context"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"

	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// References knows which applications use which objects. It caches only the references, because whole
// Applications, with their histories, would not fit in the API server's memory.
type References struct{ informer cache.SharedIndexInformer }

const byUsedNamespace = "usedNamespace"

// NewReferences returns an index that fills once it runs. The client must be for v1alpha1.
func NewReferences(client rest.Interface, namespace string) (*References, error) {
	applications := cache.NewListWatchFromClient(client, "applications", namespace, fields.Everything())
	informer := cache.NewSharedIndexInformer(
		&cache.ListWatch{ListWithContextFunc: inSlimPages(applications), WatchFuncWithContext: applications.WatchWithContext},
		&application{}, 0, cache.Indexers{byUsedNamespace: usedNamespaces})
	return &References{informer}, informer.SetTransform(func(obj any) (any, error) {
		keepReferences(obj.(*application))
		return obj, nil
	})
}

// inSlimPages lists a page at a time, and slims each page before the informer's pager fetches the next.
// The informer lists only if kube-apiserver does not support streaming lists.
func inSlimPages(applications *cache.ListWatch) cache.ListWithContextFunc {
	const pageSize = 200
	return func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		// kube-apiserver ignores the limit for the resourceVersion 0, which informers send.
		page, err := applications.ListWithContext(ctx, metav1.ListOptions{Limit: pageSize, Continue: options.Continue})
		if err != nil {
			return nil, err
		}
		items := page.(*v1alpha1.ApplicationList).Items
		for i := range items {
			keepReferences(&items[i])
		}
		return page, nil
	}
}

func keepReferences(app *application) {
	*app = application{
		ObjectMeta: metav1.ObjectMeta{Namespace: app.Namespace, Name: app.Name, ResourceVersion: app.ResourceVersion},
		Status: v1alpha1.ApplicationStatus{
			Namespaces: app.Status.Namespaces, Resources: app.Status.Resources,
			ConfigMapRefs: app.Status.ConfigMapRefs, SecretRefs: app.Status.SecretRefs,
		},
	}
}

func usedNamespaces(obj any) ([]string, error) {
	var names []string
	for _, namespace := range obj.(*application).Status.Namespaces.Items {
		names = append(names, namespace.Name)
	}
	return names, nil
}

// Run keeps the index up to date until ctx ends.
func (r *References) Run(ctx context.Context) { r.informer.RunWithContext(ctx) }

// usersOf returns the sorted names of the applications that have an object, or whose workloads refer to it.
func (r *References) usersOf(ctx context.Context, ref v1alpha1.ResourceRef) ([]string, error) {
	if !r.informer.HasSynced() && !cache.WaitForCacheSync(ctx.Done(), r.informer.HasSynced) {
		return nil, apierrors.NewServiceUnavailable("the API server has not yet listed the applications; try again")
	}
	neighbors, err := r.informer.GetIndexer().ByIndex(byUsedNamespace, ref.Namespace)
	var names []string
	for _, obj := range neighbors {
		app := obj.(*application)
		referred := map[string][]string{inventory.ConfigMap: app.Status.ConfigMapRefs, inventory.Secret: app.Status.SecretRefs}[ref.Kind]
		if slices.Contains(app.Status.Resources, ref) || slices.Contains(referred, ref.Name) {
			names = append(names, app.Name)
		}
	}
	slices.Sort(names)
	return names, err
}
