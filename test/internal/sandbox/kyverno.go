package sandbox

import (
	"context"
	"errors"
	"os"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// KyvernoFilters are resource filters like those of Kyverno's chart, less the ones that docs/engines.md says to remove.
const KyvernoFilters = "[*/*,kyverno,*] [Event,*,*] [*/*,kube-system,*] [Node,*,*] [EphemeralReport,*,*] [ClusterRole,*,kyverno:admission-controller]"

// ErrNoKyverno says what StartKyverno needs.
var ErrNoKyverno = errors.New("a real Kyverno is needed: set KYVERNO to its program, and KYVERNO_CRDS to its CRDs")

// StartKyverno runs the admission controller that the environment names, on loopback.
func (s *Sandbox) StartKyverno(ctx context.Context) (err error) {
	program, crds := os.Getenv("KYVERNO"), os.Getenv("KYVERNO_CRDS")
	if program == "" || crds == "" {
		return ErrNoKyverno
	}
	if err := s.InstallCRDs(ctx, crds); err != nil {
		return err
	}
	named := metav1.ObjectMeta{Name: "kyverno"}
	if _, err := s.kube.CoreV1().Namespaces().Create(ctx, &corev1.Namespace{ObjectMeta: named}, metav1.CreateOptions{}); err != nil {
		return err
	}
	if _, err := s.kube.CoreV1().ConfigMaps("kyverno").Create(ctx, &corev1.ConfigMap{ObjectMeta: named, Data: map[string]string{
		"excludeGroups": "system:nodes", "resourceFilters": KyvernoFilters,
		"webhooks": `{"namespaceSelector":{"matchExpressions":[{"key":"kubernetes.io/metadata.name","operator":"NotIn","values":["kube-system","kyverno"]}]}}`,
	}}, metav1.CreateOptions{}); err != nil {
		return err
	}
	port := FreePort()
	s.Kyverno, err = s.Run(ctx, Guest{
		Name: "kyverno", Path: program, User: "system:serviceaccount:kyverno:kyverno-admission-controller", Port: port,
		Env: []string{
			"KYVERNO_NAMESPACE=kyverno", "KYVERNO_SERVICEACCOUNT_NAME=kyverno-admission-controller", "KYVERNO_DEPLOYMENT=kyverno",
			"KYVERNO_POD_NAME=kyverno", "INIT_CONFIG=kyverno", "METRICS_CONFIG=kyverno-metrics",
		},
		Args: []string{
			"--kubeconfig=" + s.Kubeconfig, "--serverIP=" + local(port), "--webhookServerHost=" + loopback, "--webhookServerPort=" + port,
			"--caSecretName=kyverno-ca", "--tlsSecretName=kyverno-tls", "--controllerRuntimeMetricsAddress=0",
			// It listens for metrics even if they are disabled.
			"--disableMetrics", "--metricsHost=" + loopback, "--metricsPort=" + FreePort(),
			"--crdWatcher", "--enablePolicyException", "--exceptionNamespace=*", "--omitEvents=PolicyApplied,PolicySkipped",
		},
	})
	if err != nil {
		return err
	}
	// It registers no policy's webhook before it has renewed this Lease.
	return await(ctx, "Kyverno's first health check", func(ctx context.Context) error {
		_, err := s.kube.CoordinationV1().Leases("kyverno").Get(ctx, "kyverno-health", metav1.GetOptions{})
		return err
	}, s.Kyverno)
}
