package plan

import (
	"context"
	"maps"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/tools/cache"

	"github.com/telark/apiserver/internal/freeze/hazard"
	"github.com/telark/apiserver/internal/freeze/policy"
)

// operatedPods keeps the names of the pods that custom kinds control. An informer would keep every other pod too.
type operatedPods struct {
	// changed is told the namespace in which such pods came or went, or "" for all namespaces.
	changed func(namespace string)

	mu sync.RWMutex
	// byNamespace is nil until the pods have been listed.
	byNamespace map[string]map[string]hazard.OperatedPod
}

var _ cache.TransformingStore = (*operatedPods)(nil)

func (s *operatedPods) watch(ctx context.Context, client metadata.Interface) {
	pods := client.Resource(corev1.SchemeGroupVersion.WithResource("pods"))
	cache.NewReflector(&cache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			options.ResourceVersion = "" // With the reflector's "0", kube-apiserver sends every pod in one page.
			page, err := pods.List(ctx, options)
			for i := 0; err == nil && i < len(page.Items); i++ {
				shrink(&page.Items[i])
			}
			return page, err
		},
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			return pods.Watch(ctx, options)
		},
	}, &metav1.PartialObjectMetadata{}, s, 0).RunWithContext(ctx)
}

func (s *operatedPods) in(scope policy.Scope) (pods []hazard.OperatedPod, listed bool) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	for namespace, byName := range s.byNamespace {
		if scope.Reaches(namespace) {
			pods = slices.AppendSeq(pods, maps.Values(byName))
		}
	}
	return pods, s.byNamespace != nil
}

// Transformer shrinks each pod while the reflector gathers the first list.
func (*operatedPods) Transformer() cache.TransformFunc {
	return func(obj any) (any, error) {
		if pod, ok := obj.(*metav1.PartialObjectMetadata); ok {
			shrink(pod)
		}
		return obj, nil
	}
}

func shrink(pod *metav1.PartialObjectMetadata) {
	pod.ManagedFields, pod.Annotations, pod.Labels = nil, nil, nil
}

func (s *operatedPods) Add(obj any) error    { return s.note(obj, true) }
func (s *operatedPods) Update(obj any) error { return s.note(obj, true) }
func (s *operatedPods) Delete(obj any) error { return s.note(obj, false) }
func (*operatedPods) Resync() error          { return nil }

func (s *operatedPods) Replace(list []any, _ string) error {
	s.mu.Lock()
	s.byNamespace = map[string]map[string]hazard.OperatedPod{}
	for _, obj := range list {
		s.put(obj.(metav1.Object), true)
	}
	s.mu.Unlock()
	s.changed(metav1.NamespaceAll)
	return nil
}

func (s *operatedPods) note(obj any, exists bool) error {
	pod := obj.(metav1.Object)
	s.mu.Lock()
	changed := s.put(pod, exists)
	s.mu.Unlock()
	if changed {
		s.changed(pod.GetNamespace())
	}
	return nil
}

func (s *operatedPods) put(obj metav1.Object, exists bool) (changed bool) {
	namespace, name := obj.GetNamespace(), obj.GetName()
	before, known := s.byNamespace[namespace][name]
	pod, operated := hazard.Operated(obj)
	if !exists || !operated {
		if delete(s.byNamespace[namespace], name); len(s.byNamespace[namespace]) == 0 {
			delete(s.byNamespace, namespace)
		}
		return known
	}
	if s.byNamespace[namespace] == nil {
		s.byNamespace[namespace] = map[string]hazard.OperatedPod{}
	}
	s.byNamespace[namespace][name] = pod
	return pod != before
}
