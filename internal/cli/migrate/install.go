package migrate

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
)

var (
	deployments   = appsv1.SchemeGroupVersion.WithResource("deployments")
	guards        = admissionv1.SchemeGroupVersion.WithResource("validatingadmissionpolicies")
	guardBindings = admissionv1.SchemeGroupVersion.WithResource("validatingadmissionpolicybindings")

	// writers matches the two programs of upstream that write its objects and its policies.
	writers = regexp.MustCompile(`telark.*-(exporter|discovery)(-service)?$`)
)

func (m *Migration) findPrograms(ctx context.Context) error {
	all, err := m.list(ctx, deployments, m.namespace, "")
	for _, deployment := range all {
		name := deployment.GetName()
		m.Installed = m.Installed || name == "telark-controllers"
		if !writers.MatchString(name) {
			continue
		}
		if m.read = append(m.read, deployment); runs(&deployment) {
			m.Changes = append(m.Changes, Change{"Scale the Deployment " + name + " to zero", func(ctx context.Context) error { return m.stop(ctx, name) }})
		}
	}
	return err
}

func runs(deployment *object) bool {
	wanted, _, _ := unstructured.NestedInt64(deployment.Object, "spec", "replicas")
	running, _, _ := unstructured.NestedInt64(deployment.Object, "status", "replicas")
	return wanted+running > 0
}

func (m *Migration) stop(ctx context.Context, name string) error {
	client := m.cluster.Resource(deployments).Namespace(m.namespace)
	if _, err := client.Patch(ctx, name, types.MergePatchType, []byte(`{"spec":{"replicas":0}}`), metav1.PatchOptions{}, "scale"); err != nil {
		return err
	}
	err := wait.PollUntilContextTimeout(ctx, 200*time.Millisecond, time.Minute, true, func(ctx context.Context) (bool, error) {
		deployment, err := client.Get(ctx, name, metav1.GetOptions{})
		return err == nil && !runs(deployment), err
	})
	if wait.Interrupted(err) {
		return fmt.Errorf("%s still has replicas after a minute; does a GitOps tool scale it up again?", name)
	}
	return err
}

// findGuards finds upstream's write guards. They would refuse this Telark, whose own guard has the name of one of them.
func (m *Migration) findGuards(ctx context.Context) error {
	policies, err := m.list(ctx, guards, "", "")
	if err != nil {
		return err
	}
	bindings, err := m.list(ctx, guardBindings, "", "")
	for _, binding := range bindings {
		// Upstream's binding can outlive its policy, and would then bind ours.
		if guard, named := strings.CutSuffix(binding.GetName(), "-binding"); named && isGuardName(guard) {
			m.read = append(m.read, binding)
			m.Changes = append(m.Changes, Change{"Delete the ValidatingAdmissionPolicyBinding " + binding.GetName(), m.deletion(guardBindings, binding)})
		}
	}
	for _, policy := range policies {
		if isGuardName(policy.GetName()) && !isOurs(policy) {
			m.read = append(m.read, policy)
			m.Changes = append(m.Changes, Change{"Delete the ValidatingAdmissionPolicy " + policy.GetName(), m.deletion(guards, policy)})
		}
	}
	return err
}

func isGuardName(name string) bool {
	return name == "telark-crd-guard" || name == "telark-oidc-trust-guard"
}

func isOurs(guard object) bool {
	var policy admissionv1.ValidatingAdmissionPolicy
	err := runtime.DefaultUnstructuredConverter.FromUnstructured(guard.Object, &policy)
	return err == nil && slices.ContainsFunc(policy.Spec.MatchConditions, func(c admissionv1.MatchCondition) bool { return c.Name == "not-telark" })
}
