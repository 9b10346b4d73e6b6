package sandbox

import (
	"context"
	"errors"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/discovery"
)

func (s *Sandbox) startTelark(ctx context.Context) (err error) {
	s.APIServer, err = s.deployment(ctx, "apiserver", s.apiIsServed, "--bind-address="+loopback)
	if err != nil {
		return err
	}
	s.Controllers, err = s.deployment(ctx, "controllers", answers("http://"+local(s.ports.health)+"/readyz"),
		"--health-addr="+local(s.ports.health), "--metrics-addr="+local(s.ports.metrics))
	if err != nil {
		return err
	}
	if err := s.APIServer.Start(ctx); err != nil {
		return err
	}
	if err := s.Controllers.Start(ctx); err != nil {
		return err
	}
	return await(ctx, "the OpenAPI document of telark.io/v1beta1", s.apiIsDescribed, s.APIServer, s.Controllers)
}

// deployment returns the process that stands in for one of the chart's Deployments.
func (s *Sandbox) deployment(ctx context.Context, program string, ready func(context.Context) error, localArgs ...string) (*Process, error) {
	deployment, err := s.kube.AppsV1().Deployments(Namespace).Get(ctx, "telark-"+program, metav1.GetOptions{})
	if err != nil {
		return nil, err
	}
	pod := deployment.Spec.Template.Spec
	kubeconfig, err := s.serviceAccountKubeconfig(ctx, pod.ServiceAccountName)
	if err != nil {
		return nil, err
	}
	return s.newProcess(program, ready, slices.Concat(pod.Containers[0].Args, localArgs, []string{"--kubeconfig=" + kubeconfig})...), nil
}

// apiIsServed passes once the built-in objects exist and a client's discovery finds v1beta1.
func (s *Sandbox) apiIsServed(ctx context.Context) error {
	for _, object := range []string{"telarkconfigs/default", "categories/categories", "accessroles/r-00000-0000-0004"} {
		if err := s.serves("/apis/telark.io/v1beta1/namespaces/" + Namespace + "/" + object)(ctx); err != nil {
			return err
		}
	}
	_, lists, err := discovery.ServerGroupsAndResources(s.kube.Discovery())
	if !slices.ContainsFunc(lists, func(l *metav1.APIResourceList) bool {
		return l.GroupVersion == "telark.io/v1beta1" && len(l.APIResources) > 0
	}) {
		return errors.Join(errors.New("discovery does not list telark.io/v1beta1"), err)
	}
	return nil
}

// apiIsDescribed passes once kubectl can validate and explain, which it does from OpenAPI.
func (s *Sandbox) apiIsDescribed(ctx context.Context) error {
	index, err := s.kube.Discovery().RESTClient().Get().AbsPath("/openapi/v3").DoRaw(ctx)
	if err == nil && !strings.Contains(string(index), "apis/telark.io/v1beta1") {
		return errors.New("kube-apiserver has not fetched it")
	}
	return err
}
