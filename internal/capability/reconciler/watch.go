package reconciler

import (
	"context"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/telark/apiserver/internal/capability/render"
	"github.com/telark/apiserver/internal/capability/v1alpha3"
)

// Setup adds the controller to a manager. The client must read from the cluster, not from a cache.
func Setup(mgr ctrl.Manager, live client.Client, platform render.Platform) error {
	names, err := metadata.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return err
	}
	r := &reconciler{platform: platform, cache: mgr.GetCache(), live: live}
	r.monitors = &monitors{client: names, affected: r.affected(isNamesake), all: r.affected(always)}
	watch := func(concerns concern) handler.EventHandler {
		return handler.EnqueueRequestsFromMapFunc(r.affected(concerns))
	}
	edited := predicate.Or[client.Object](predicate.GenerationChangedPredicate{}, predicate.LabelChangedPredicate{}, predicate.AnnotationChangedPredicate{})

	// Match children by name and not by owner.
	// Then deleting a foreign object that had a child's name also triggers a reconcile.
	return ctrl.NewControllerManagedBy(mgr).
		For(&v1alpha3.Capability{}, builder.WithPredicates(edited)).
		Watches(&v1alpha3.CapabilityClass{}, watch(always)).
		WatchesMetadata(&corev1.ConfigMap{}, watch(usesConfigMap)).
		WatchesMetadata(&corev1.Secret{}, watch(mayBind)).
		WatchesMetadata(&appsv1.Deployment{}, watch(isNamesake)).
		WatchesMetadata(&corev1.Service{}, watch(isNamesake)).
		WatchesMetadata(&autoscalingv2.HorizontalPodAutoscaler{}, watch(isNamesake)).
		WatchesMetadata(&networkingv1.Ingress{}, watch(isNamesake)).
		WatchesRawSource(r.monitors).
		// Retry at least once a minute, because no event says when a quota or a policy stops refusing a child.
		WithOptions(controller.Options{RateLimiter: workqueue.NewTypedItemExponentialFailureRateLimiter[ctrl.Request](100*time.Millisecond, time.Minute)}).
		Complete(r)
}

// A concern reports whether an object of that name matters to a Capability.
type concern func(capability *v1alpha3.Capability, name string) bool

func always(*v1alpha3.Capability, string) bool { return true }

func isNamesake(c *v1alpha3.Capability, name string) bool { return name == c.Name }

func mayBind(c *v1alpha3.Capability, name string) bool {
	return strings.HasPrefix(name, render.SecretPrefix(c.Name))
}

func usesConfigMap(c *v1alpha3.Capability, name string) bool {
	return name == render.ConfigMapName(c.Name) || name == render.ImportsName(c.Name) || c.Spec.SpecRef != nil && name == c.Spec.SpecRef.ConfigMap
}

// affected maps an object to the Capabilities that it concerns.
// It searches the object's namespace, or all namespaces for a cluster-scoped object.
func (r *reconciler) affected(concerns concern) handler.MapFunc {
	return func(ctx context.Context, obj client.Object) (requests []ctrl.Request) {
		var capabilities v1alpha3.CapabilityList
		if err := r.cache.List(ctx, &capabilities, client.InNamespace(obj.GetNamespace()), client.UnsafeDisableDeepCopy); err != nil {
			log.FromContext(ctx).Error(err, "Listing Capabilities")
		}
		for i := range capabilities.Items {
			if capability := &capabilities.Items[i]; concerns(capability, obj.GetName()) {
				requests = append(requests, ctrl.Request{NamespacedName: client.ObjectKeyFromObject(capability)})
			}
		}
		return requests
	}
}
