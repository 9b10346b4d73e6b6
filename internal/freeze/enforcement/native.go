package enforcement

import (
	"context"
	"errors"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/freeze/policy"
)

// nativeEngine keeps a policy as a ValidatingAdmissionPolicy and its binding.
type nativeEngine struct{ store }

func (n nativeEngine) install(ctx context.Context, rendered policy.Rendered, owner metav1.OwnerReference) ([]string, error) {
	wantPolicy, wantBinding := rendered.Policy.DeepCopy(), rendered.Binding.DeepCopy()
	wantPolicy.OwnerReferences, wantBinding.OwnerReferences = []metav1.OwnerReference{owner}, []metav1.OwnerReference{owner}
	how, err := ensure(ctx, n.store, wantPolicy, func(p *admissionv1.ValidatingAdmissionPolicy) *admissionv1.ValidatingAdmissionPolicySpec {
		return &p.Spec
	})
	findings := finding("the policy", how)
	if err != nil {
		return findings, err
	}
	how, err = ensure(ctx, n.store, wantBinding, func(b *admissionv1.ValidatingAdmissionPolicyBinding) *admissionv1.ValidatingAdmissionPolicyBindingSpec {
		return &b.Spec
	})
	return append(findings, finding("its binding", how)...), err
}

func (n nativeEngine) installed(ctx context.Context, selector client.MatchingLabels) (names []string, _ error) {
	var (
		policies admissionv1.ValidatingAdmissionPolicyList
		bindings admissionv1.ValidatingAdmissionPolicyBindingList
	)
	for _, list := range []client.ObjectList{&policies, &bindings} {
		if err := n.cached.List(ctx, list, selector, client.UnsafeDisableDeepCopy); err != nil {
			return nil, err
		}
	}
	for _, p := range policies.Items {
		names = append(names, p.Name)
	}
	for _, b := range bindings.Items {
		names = append(names, b.Name)
	}
	return names, nil
}

func (n nativeEngine) unbind(ctx context.Context, name string) error {
	return client.IgnoreNotFound(n.writer.Delete(ctx, &admissionv1.ValidatingAdmissionPolicyBinding{ObjectMeta: metav1.ObjectMeta{Name: name}}))
}

func (n nativeEngine) remove(ctx context.Context, name string) error {
	return errors.Join(
		n.unbind(ctx, name),
		client.IgnoreNotFound(n.writer.Delete(ctx, &admissionv1.ValidatingAdmissionPolicy{ObjectMeta: metav1.ObjectMeta{Name: name}})),
	)
}
