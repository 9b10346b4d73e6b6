package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
)

const (
	serviceRange = "10.96.0.0/16"
	// kubernetesService is the address at which pods reach kube-apiserver.
	kubernetesService = "10.96.0.1"
)

func (s *Sandbox) host() string { return cmp.Or(s.Address, loopback) }

// endpointReconciler is off on loopback, where no Service may have an endpoint.
func (s *Sandbox) endpointReconciler() string {
	if s.Address == "" {
		return "none"
	}
	return "lease"
}

func (s *Sandbox) startControlPlane(ctx context.Context) (err error) {
	s.ports.pick()
	if err := s.writeCertificates(); err != nil {
		return err
	}
	if s.Config, err = s.userConfig("admin", "system:masters"); err != nil {
		return err
	}
	if s.kube, err = kubernetes.NewForConfig(s.Config); err != nil {
		return err
	}

	etcd, peer := "http://"+local(s.ports.etcd), "http://"+local(s.ports.etcdPeer)
	s.Etcd = s.newProcess("etcd", answers(etcd+"/health"),
		"--data-dir="+s.state("etcd"), "--log-level=warn",
		"--listen-client-urls="+etcd, "--advertise-client-urls="+etcd,
		"--listen-peer-urls="+peer, "--initial-advertise-peer-urls="+peer, "--initial-cluster=default="+peer,
	)
	s.KubeAPIServer = s.newProcess("kube-apiserver", s.serves("/readyz"),
		"--etcd-servers="+etcd,
		"--bind-address="+s.host(), "--secure-port="+s.ports.kubeAPIServer,
		"--advertise-address="+s.host(), "--endpoint-reconciler-type="+s.endpointReconciler(),
		"--service-cluster-ip-range="+serviceRange,
		"--authorization-mode=Node,RBAC", "--allow-privileged",
		"--tls-cert-file="+s.state("serving.crt"), "--tls-private-key-file="+s.state("serving.key"),
		"--client-ca-file="+s.state("ca.crt"),
		"--service-account-issuer=https://kubernetes.default.svc",
		"--service-account-key-file="+s.state("ca.key"), "--service-account-signing-key-file="+s.state("ca.key"),
		"--proxy-client-cert-file="+s.state("proxy.crt"), "--proxy-client-key-file="+s.state("proxy.key"),
		"--requestheader-client-ca-file="+s.state("proxy-ca.crt"), "--requestheader-allowed-names="+frontProxyUser,
		"--requestheader-username-headers=X-Remote-User",
		"--requestheader-group-headers=X-Remote-Group", "--requestheader-extra-headers-prefix=X-Remote-Extra-",
	)
	if err := s.Etcd.Start(ctx); err != nil {
		return err
	}
	return s.KubeAPIServer.Start(ctx)
}

func (s *Sandbox) startControllerManager(ctx context.Context) error {
	kubeconfig, err := s.KubeconfigOf("system:kube-controller-manager")
	if err != nil {
		return err
	}
	s.ControllerManager = s.newProcess("kube-controller-manager", s.controllersAreRunning,
		"--kubeconfig="+kubeconfig, "--secure-port=0", "--leader-elect=false",
		// As on a real cluster, each controller acts under its own name.
		"--use-service-account-credentials", "--root-ca-file="+s.state("ca.crt"),
		"--kube-api-qps=500", "--kube-api-burst=1000", "--horizontal-pod-autoscaler-sync-period=2s",
	)
	if s.WithoutTypeChecks {
		s.ControllerManager.args = append(s.ControllerManager.args, "--controllers=*,-validatingadmissionpolicy-status-controller")
	}
	return s.ControllerManager.Start(ctx)
}

func (s *Sandbox) controllersAreRunning(ctx context.Context) error {
	if _, err := s.kube.CoreV1().ServiceAccounts(metav1.NamespaceDefault).Get(ctx, "default", metav1.GetOptions{}); err != nil {
		return err
	}
	edit, err := s.kube.RbacV1().ClusterRoles().Get(ctx, "edit", metav1.GetOptions{})
	if err == nil && len(edit.Rules) == 0 {
		return errors.New("the ClusterRole edit is not yet aggregated")
	}
	return err
}

// serves checks a path of kube-apiserver.
func (s *Sandbox) serves(path string) func(context.Context) error {
	return func(ctx context.Context) error {
		return s.kube.Discovery().RESTClient().Get().AbsPath(path).Do(ctx).Error()
	}
}

func answers(url string) func(context.Context) error {
	return func(ctx context.Context) error {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
		if err != nil {
			return err
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return err
		}
		if response.StatusCode != http.StatusOK {
			err = fmt.Errorf("%s answers %s", url, response.Status)
		}
		return errors.Join(err, response.Body.Close())
	}
}
