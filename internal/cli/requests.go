package cli

import (
	"context"
	"encoding/json"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"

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
	return decode(request.Do(ctx), into)
}

// act sends a request to a subresource, and adds the answer to it.
func (s *session) act(ctx context.Context, request runtime.Object, resource, name, subresource string, dryRun bool) error {
	client, err := s.telark()
	if err != nil {
		return err
	}
	post := client.Post().Namespace(s.namespace).Resource(resource).Name(name).SubResource(subresource).Body(request)
	if dryRun {
		post = post.Param("dryRun", metav1.DryRunAll)
	}
	return decode(post.Do(ctx), request)
}

// decode keeps apiVersion and kind, which Result.Into would clear.
func decode(result rest.Result, into runtime.Object) error {
	if err := result.Error(); err != nil {
		return err
	}
	body, _ := result.Raw()
	if err := json.Unmarshal(body, into); err != nil {
		return fail(exitNoCluster, "no cluster: the server's answer is not that of Kubernetes: %w", err).next(chooseCluster)
	}
	return nil
}

func (s *session) listPlans(ctx context.Context) ([]v1beta1.ProtectionPlan, error) {
	var list v1beta1.ProtectionPlanList
	err := s.get(ctx, &list, plans)
	return list.Items, err
}

// requireInstallHere fails in a namespace that is not Telark's, where an empty list would read as
// "nothing is frozen". The API server seeds its own with built-in objects.
func (s *session) requireInstallHere(ctx context.Context) error {
	for _, seeded := range []string{"telarkconfigs", "accessroles"} {
		var list metav1.List
		switch err := s.get(ctx, &list, seeded); {
		case apierrors.IsForbidden(err): // A role that is this narrow was bound with care.
			return nil
		case err != nil || len(list.Items) > 0:
			return err
		}
	}
	return fail(exitNoTelark, "Telark is not installed in the namespace %q", s.namespace).next(chooseNamespace)
}
