package plan

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/telark/apiserver/internal/freeze/approval"
	"github.com/telark/apiserver/internal/freeze/policy"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

func (r *reconciler) planOfPolicy(_ context.Context, obj client.Object) []ctrl.Request {
	name, ok := obj.GetLabels()[policy.PlanLabel]
	if !ok {
		return nil
	}
	return []ctrl.Request{{NamespacedName: client.ObjectKey{Namespace: r.Scopes.Namespace, Name: name}}}
}

func namesApplication(s v1alpha1.PlanScope, name string) bool {
	return slices.Contains(s.ApplicationRefs, name)
}

func hasSelector(s v1alpha1.PlanScope, _ string) bool { return s.NamespaceSelector != nil }

// watchApplications does not make the controller wait for its first list. That takes long in a large cluster, and a window may be due.
func (r *reconciler) watchApplications(informers cache.Cache) source.Func {
	return func(ctx context.Context, queue workqueue.TypedRateLimitingInterface[ctrl.Request]) error {
		var application client.Object = &v1alpha1.Application{}
		watch := source.Kind(informers, application, r.plansThat(namesApplication), predicate.Funcs{UpdateFunc: membersChanged})
		if err := watch.Start(ctx, queue); err != nil {
			return err
		}
		go func() { r.applicationsCached.Store(watch.WaitForSync(ctx) == nil) }()
		return nil
	}
}

func membersChanged(e event.UpdateEvent) bool {
	before, after := &e.ObjectOld.(*v1alpha1.Application).Status, &e.ObjectNew.(*v1alpha1.Application).Status
	return !slices.Equal(before.Resources, after.Resources) || !equality.Semantic.DeepEqual(before.Connections, after.Connections)
}

// plansThat queues the plans whose scope, as requested or as in force, concerns an object.
func (r *reconciler) plansThat(concerns func(scope v1alpha1.PlanScope, name string) bool) handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, obj client.Object) []ctrl.Request {
		var plans v1alpha1.ProtectionPlanList
		if err := r.client.List(ctx, &plans, client.UnsafeDisableDeepCopy); err != nil {
			ctrl.LoggerFrom(ctx).Error(err, "Cannot list plans")
		}
		var requests []ctrl.Request
		for _, plan := range plans.Items {
			if slices.ContainsFunc(approval.Unfinished(&plan, r.Clock.Now()), func(spec *v1alpha1.ProtectionPlanSpec) bool {
				return concerns(spec.Scope, obj.GetName())
			}) {
				requests = append(requests, ctrl.Request{NamespacedName: client.ObjectKeyFromObject(&plan)})
			}
		}
		return requests
	})
}
