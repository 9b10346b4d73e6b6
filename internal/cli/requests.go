package cli

import (
	"context"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

const (
	plans        = "protectionplans"
	applications = "applications"
)

// get reads a resource in Telark's namespace. The path is empty for a list, or else a name and what is below it.
func (s *session) get(ctx context.Context, into runtime.Object, resource string, path ...string) error {
	client, err := s.telark()
	if err != nil {
		return err
	}
	request := client.Get().Namespace(s.namespace).Resource(resource)
	if len(path) > 0 {
		request = request.Name(path[0]).SubResource(path[1:]...)
	}
	return request.Do(ctx).Into(into)
}

func (s *session) listPlans(ctx context.Context) ([]v1beta1.ProtectionPlan, error) {
	var list v1beta1.ProtectionPlanList
	err := s.get(ctx, &list, plans)
	return list.Items, err
}

// requireInstallHere fails in a namespace that is not Telark's, where an empty list would read as
// "nothing is frozen". The API server keeps a TelarkConfig in its own.
func (s *session) requireInstallHere(ctx context.Context) error {
	var configs v1beta1.TelarkConfigList
	if err := s.get(ctx, &configs, "telarkconfigs"); err != nil || len(configs.Items) > 0 {
		return err
	}
	return fail(exitNoTelark, "Telark is not installed in the namespace %q", s.namespace).next(chooseNamespace)
}
