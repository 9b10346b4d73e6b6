// Package config keeps the TelarkConfig's status up to date.
package config

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/client-go/discovery"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

type reconciler struct {
	client     client.Client
	server     discovery.ServerVersionInterface
	exemptions *v1alpha1.ClusterExemptions
}

// Setup adds the controller to a manager.
func Setup(mgr ctrl.Manager, exemptions v1alpha1.ClusterExemptions) error {
	server, err := discovery.NewDiscoveryClientForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return err
	}
	return ctrl.NewControllerManagedBy(mgr).For(&v1alpha1.TelarkConfig{}).Complete(&reconciler{mgr.GetClient(), server, &exemptions})
}

func (r *reconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	var config v1alpha1.TelarkConfig
	if err := r.client.Get(ctx, request.NamespacedName, &config); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	version, err := r.server.ServerVersion()
	if err != nil {
		return ctrl.Result{}, err
	}
	before := config.Status.DeepCopy()
	config.Status.Cluster.Version, config.Status.Exemptions = version.GitVersion, r.exemptions.DeepCopy()
	if !equality.Semantic.DeepEqual(before, &config.Status) {
		if err := r.client.Status().Update(ctx, &config); err != nil {
			return ctrl.Result{}, err
		}
	}
	return ctrl.Result{RequeueAfter: time.Hour}, nil // No watch event reports an upgrade of Kubernetes.
}
