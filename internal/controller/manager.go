package controller

import (
	"errors"
	"fmt"

	"github.com/fluxcd/pkg/runtime/pprof"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/tools/clientcmd"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/telark/apiserver/internal/ledger"
	"github.com/telark/apiserver/internal/managed"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// newManager caches only Telark's own objects. Discovery has informers of its own for the rest.
func (o *options) newManager() (ctrl.Manager, error) {
	config, err := clientcmd.BuildConfigFromFlags("", o.kubeconfig)
	if err != nil {
		return nil, fmt.Errorf("finding the cluster; outside one, pass --kubeconfig: %w", err)
	}
	config.QPS = -1 // Priority and fairness does the limiting.
	scheme := runtime.NewScheme()
	rendered := labels.SelectorFromSet(managed.Labels(nil))
	segments, err := labels.Parse(ledger.Label)
	if err := errors.Join(err, clientgoscheme.AddToScheme(scheme), v1alpha1.AddToScheme(scheme)); err != nil {
		return nil, err
	}
	metrics := metricsserver.Options{BindAddress: o.metricsAddress}
	if o.profiling {
		metrics.ExtraHandlers = pprof.GetHandlers()
	}
	return ctrl.NewManager(config, ctrl.Options{
		Scheme: scheme,
		Cache: cache.Options{
			DefaultNamespaces: map[string]cache.Config{o.namespace: {}},
			DefaultTransform:  cache.TransformStripManagedFields(),
			ByObject: map[client.Object]cache.ByObject{
				&admissionv1.ValidatingAdmissionPolicy{}:        {Label: rendered},
				&admissionv1.ValidatingAdmissionPolicyBinding{}: {Label: rendered},
				&rbacv1.ClusterRole{}:                           {Field: fields.OneTermEqualSelector("metadata.name", policyOwner)},
				&corev1.ConfigMap{}:                             {Label: segments},
			},
		},
		Client:                        client.Options{FieldOwner: fieldOwner},
		Metrics:                       metrics,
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
