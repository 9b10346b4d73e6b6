package capability

import (
	"context"
	"errors"
	"fmt"

	"github.com/fluxcd/pkg/runtime/logger"
	"github.com/fluxcd/pkg/runtime/probes"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/tools/clientcmd"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/telark/apiserver/internal/capability/reconciler"
	"github.com/telark/apiserver/internal/capability/v1alpha3"
)

// name is that of the Lease and the field manager.
const name = "telark-capabilities"

func (o *options) run(ctx context.Context) error {
	logger.SetLogger(logger.NewLogger(o.logger))
	mgr, err := o.newManager()
	if err != nil {
		return err
	}
	probes.SetupChecks(mgr, ctrl.Log)
	live, err := client.New(mgr.GetConfig(), client.Options{Scheme: mgr.GetScheme(), Mapper: mgr.GetRESTMapper(), HTTPClient: mgr.GetHTTPClient(), FieldOwner: name})
	if err != nil {
		return err
	}
	if err := errors.Join(mgr.Add(seeder{live}), reconciler.Setup(mgr, live, o.platform)); err != nil {
		return err
	}
	return mgr.Start(ctx)
}

func (o *options) newManager() (ctrl.Manager, error) {
	config, err := clientcmd.BuildConfigFromFlags("", o.kubeconfig)
	if err != nil {
		return nil, fmt.Errorf("finding the cluster; outside one, pass --kubeconfig: %w", err)
	}
	config.QPS = -1 // Priority and fairness does the limiting.
	scheme := runtime.NewScheme()
	if err := errors.Join(clientgoscheme.AddToScheme(scheme), v1alpha3.AddToScheme(scheme)); err != nil {
		return nil, err
	}
	return ctrl.NewManager(config, ctrl.Options{
		Scheme:                        scheme,
		Cache:                         cache.Options{DefaultTransform: trim},
		Metrics:                       metricsserver.Options{BindAddress: o.metricsAddress},
		HealthProbeBindAddress:        o.healthAddress,
		LeaderElection:                o.leaderElection.Enable,
		LeaderElectionID:              name,
		LeaderElectionNamespace:       o.namespace,
		LeaderElectionReleaseOnCancel: o.leaderElection.ReleaseOnCancel,
		LeaseDuration:                 &o.leaderElection.LeaseDuration,
		RenewDeadline:                 &o.leaderElection.RenewDeadline,
		RetryPeriod:                   &o.leaderElection.RetryPeriod,
	})
}

// trim keeps only the identity of what is watched by its metadata: kubectl apply copies a Secret's values into an annotation.
func trim(obj any) (any, error) {
	switch obj := obj.(type) {
	case *metav1.PartialObjectMetadata:
		obj.ObjectMeta = metav1.ObjectMeta{Namespace: obj.Namespace, Name: obj.Name, UID: obj.UID, ResourceVersion: obj.ResourceVersion}
	case metav1.Object:
		obj.SetManagedFields(nil)
	}
	return obj, nil
}
