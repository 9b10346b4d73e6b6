// Package enforcement installs rendered admission policies, and finds out whether they are in effect.
package enforcement

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	rbacclient "k8s.io/client-go/kubernetes/typed/rbac/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/cluster"

	"github.com/telark/apiserver/internal/freeze/policy"
)

// ErrNoOwner means that the chart is being uninstalled, or is only partly installed.
var ErrNoOwner = errors.New("the chart's ClusterRole that owns the policies is missing")

// Installer writes policies and their bindings.
type Installer struct {
	client client.Client
	live   client.Reader
	rbac   rest.Interface
	owner  string
}

// NewInstaller returns an installer whose policies are owned by the named ClusterRole.
// Uninstalling the chart then has the garbage collector remove them, even if the controllers are not running.
func NewInstaller(c cluster.Cluster, owner string) (*Installer, error) {
	config := rest.CopyConfig(c.GetConfig())
	config.WarningHandlerWithContext = rest.NoWarnings{} // A probe expects a warning in audit mode, so do not log it.
	rbac, err := rbacclient.NewForConfigAndClient(config, c.GetHTTPClient())
	if err != nil {
		return nil, err
	}
	return &Installer{client: c.GetClient(), live: c.GetAPIReader(), rbac: rbac.RESTClient(), owner: owner}, nil
}

// Install creates or repairs a policy and its binding. The finding says which of them was deleted or edited.
// It is meaningful only if they had been installed before.
func (i *Installer) Install(ctx context.Context, rendered policy.Rendered) (finding string, err error) {
	var owner rbacv1.ClusterRole
	if err := i.client.Get(ctx, client.ObjectKey{Name: i.owner}, &owner); apierrors.IsNotFound(err) || owner.DeletionTimestamp != nil {
		return "", fmt.Errorf("%w: %s", ErrNoOwner, i.owner)
	} else if err != nil {
		return "", err
	}
	wantPolicy, wantBinding := rendered.Policy.DeepCopy(), rendered.Binding.DeepCopy()
	wantPolicy.OwnerReferences = []metav1.OwnerReference{{
		APIVersion: rbacv1.SchemeGroupVersion.String(), Kind: "ClusterRole", Name: owner.Name, UID: owner.UID,
	}}
	wantBinding.OwnerReferences = slices.Clone(wantPolicy.OwnerReferences)

	var findings []string
	note := func(what, how string) {
		if how != "" {
			findings = append(findings, what+" was "+how)
		}
	}
	how, err := ensure(ctx, i, wantPolicy, func(p *admissionv1.ValidatingAdmissionPolicy) *admissionv1.ValidatingAdmissionPolicySpec {
		return &p.Spec
	})
	if note("the policy", how); err == nil {
		how, err = ensure(ctx, i, wantBinding, func(b *admissionv1.ValidatingAdmissionPolicyBinding) *admissionv1.ValidatingAdmissionPolicyBindingSpec {
			return &b.Spec
		})
		note("its binding", how)
	}
	return strings.Join(findings, " and "), err
}

// ensure creates or updates an object to match want.
// It returns "deleted" if the object was missing, and "edited" if it had been altered.
func ensure[T, S any, P interface {
	*T
	client.Object
}](ctx context.Context, i *Installer, want P, spec func(P) *S) (string, error) {
	intact := func(got P) bool {
		return equality.Semantic.DeepEqual(spec(got), spec(want)) && holds(got.GetLabels(), want.GetLabels()) &&
			equality.Semantic.DeepEqual(got.GetOwnerReferences(), want.GetOwnerReferences())
	}
	// The cache can be stale. Report tampering only after a successful create or an uncached read.
	var got P
	for _, reader := range []client.Reader{i.client, i.live} {
		got = new(T)
		err := reader.Get(ctx, client.ObjectKeyFromObject(want), got)
		if apierrors.IsNotFound(err) {
			if err = i.client.Create(ctx, want.DeepCopyObject().(P)); err == nil {
				return "deleted", nil
			}
		}
		switch {
		case err == nil && intact(got) && holds(got.GetAnnotations(), want.GetAnnotations()):
			return "", nil
		case err != nil && (reader == i.live || !apierrors.IsAlreadyExists(err)):
			return "", err
		}
	}
	how := ""
	if !intact(got) { // Different annotations are not tampering. They include spec.name, which changes without approval.
		how = "edited"
	}
	*spec(got) = *spec(want)
	got.SetLabels(merged(got.GetLabels(), want.GetLabels()))
	got.SetAnnotations(merged(got.GetAnnotations(), want.GetAnnotations()))
	got.SetOwnerReferences(want.GetOwnerReferences())
	if err := i.client.Update(ctx, got); err != nil {
		return "", err
	}
	return how, nil
}

func holds(got, want map[string]string) bool { return maps.Equal(got, merged(got, want)) }

func merged(base, over map[string]string) map[string]string {
	all := map[string]string{}
	maps.Copy(all, base)
	maps.Copy(all, over)
	return all
}

// Installed returns the names of the selected policies and bindings.
func (i *Installer) Installed(ctx context.Context, selector client.MatchingLabels) ([]string, error) {
	var (
		policies admissionv1.ValidatingAdmissionPolicyList
		bindings admissionv1.ValidatingAdmissionPolicyBindingList
		names    []string
	)
	for _, list := range []client.ObjectList{&policies, &bindings} {
		if err := i.client.List(ctx, list, selector, client.UnsafeDisableDeepCopy); err != nil {
			return nil, err
		}
	}
	for _, p := range policies.Items {
		names = append(names, p.Name)
	}
	for _, b := range bindings.Items {
		names = append(names, b.Name)
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

// Unbind deletes the bindings of the named policies. That is enough to make kube-apiserver stop applying them.
func (i *Installer) Unbind(ctx context.Context, names ...string) (err error) {
	for _, name := range names {
		binding := &admissionv1.ValidatingAdmissionPolicyBinding{ObjectMeta: metav1.ObjectMeta{Name: name}}
		err = errors.Join(err, client.IgnoreNotFound(i.client.Delete(ctx, binding)))
	}
	return err
}

// Remove deletes a policy and its binding.
func (i *Installer) Remove(ctx context.Context, name string) error {
	return errors.Join(
		i.Unbind(ctx, name),
		client.IgnoreNotFound(i.client.Delete(ctx, &admissionv1.ValidatingAdmissionPolicy{ObjectMeta: metav1.ObjectMeta{Name: name}})),
	)
}
