package reporting

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/dynamic/dynamicinformer"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/tools/cache"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/telark/apiserver/internal/evidence/report"
	"github.com/telark/apiserver/internal/freeze/verdict"
	gitopsclient "github.com/telark/apiserver/internal/gitops/client"
	"github.com/telark/apiserver/internal/gitops/marks"
	"github.com/telark/apiserver/internal/platform/crdwatch"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

// FluxRefusals takes violations from the status of Kustomizations. Flux gets no further than a
// dry-run, and the observer records none.
type FluxRefusals struct {
	Tools    gitopsclient.Tools
	Judge    *verdict.Judge
	Recorder *report.Recorder
}

// Setup has the leader watch Kustomizations while Flux is installed.
func (f FluxRefusals) Setup(mgr ctrl.Manager) error {
	objects, err := dynamic.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return err
	}
	crds, err := metadata.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return err
	}
	return mgr.Add(manager.RunnableFunc(func(ctx context.Context) error {
		crdwatch.While(ctx, crds, gitopsclient.Kustomizations.GroupResource(), func(ctx context.Context) { f.watch(ctx, objects) })
		return nil
	}))
}

func (f FluxRefusals) watch(ctx context.Context, objects dynamic.Interface) {
	informer := dynamicinformer.NewFilteredDynamicInformer(objects, gitopsclient.Kustomizations, "", 0, nil, nil).Informer()
	// Both fail only once an informer has started.
	_ = informer.SetTransform(func(obj any) (any, error) {
		if kustomization, ok := obj.(*unstructured.Unstructured); ok {
			kustomization.SetManagedFields(nil)
			unstructured.RemoveNestedField(kustomization.Object, "status", "inventory")
		}
		return obj, nil
	})
	_, _ = informer.AddEventHandler(cache.ResourceEventHandlerDetailedFuncs{
		AddFunc: func(obj any, listed bool) {
			if !listed { // Or the last leader may have counted it.
				f.record(ctx, &unstructured.Unstructured{}, obj.(*unstructured.Unstructured))
			}
		},
		UpdateFunc: func(before, after any) {
			f.record(ctx, before.(*unstructured.Unstructured), after.(*unstructured.Unstructured))
		},
	})
	informer.RunWithContext(ctx)
}

func (f FluxRefusals) record(ctx context.Context, before, after *unstructured.Unstructured) {
	refusal, refused := gitopsclient.DryRunRefusalOf(after)
	if earlier, _ := gitopsclient.DryRunRefusalOf(before); !refused || earlier == refusal {
		return
	}
	plans, err := f.Judge.Active(ctx, refusal.Object.Namespace)
	if err != nil {
		ctrl.LoggerFrom(ctx).Error(err, "A refusal of Flux goes unrecorded")
	}
	for i := range plans {
		if plans[i].Name == refusal.Plan {
			f.Recorder.Record(&plans[i], v1beta1.Attempt{
				User: f.Tools.FluxUser(after), Operation: "APPLY", Object: refusal.Object, Rule: refusal.Rule, Outcome: v1beta1.OutcomeRefused,
				Source: marks.Source{Kind: marks.Kustomization, Namespace: after.GetNamespace(), Name: after.GetName()}.String(),
			})
		}
	}
}
