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

// ErrNoOwner means that the chart is being uninstalled, or was installed in part.
var ErrNoOwner = errors.New("the chart's ClusterRole that owns the policies is missing")

// Installer writes policies and their bindings.
type Installer struct {
	client client.Client
	live   client.Reader
	rbac   rest.Interface
	owner  string
}

// NewInstaller returns an installer whose policies are owned by the named ClusterRole, so that
// uninstalling the chart removes them even when the controllers are dead.
func NewInstaller(c cluster.Cluster, owner string) (*Installer, error) {
	config := rest.CopyConfig(c.GetConfig())
	config.WarningHandlerWithContext = rest.NoWarnings{} // A probe's warning is its answer.
	rbac, err := rbacclient.NewForConfigAndClient(config, c.GetHTTPClient())
	if err != nil {
		return nil, err
	}
	return &Installer{client: c.GetClient(), live: c.GetAPIReader(), rbac: rbac.RESTClient(), owner: owner}, nil
}

// Install makes a policy and its binding as rendered. The finding says how they differed, on the
// assumption that they had been installed before.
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

// ensure returns "deleted" or "edited" if it had to put the object right.
func ensure[T, S any, P interface {
	*T
	client.Object
}](ctx context.Context, i *Installer, want P, spec func(P) *S) (string, error) {
	intact := func(got P) bool {
		return equality.Semantic.DeepEqual(spec(got), spec(want)) && holds(got.GetLabels(), want.GetLabels()) &&
			equality.Semantic.DeepEqual(got.GetOwnerReferences(), want.GetOwnerReferences())
	}
	// The cache lags behind our own writes, so only a create that succeeds, or a live read, may accuse anyone.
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
	if !intact(got) { // Annotations follow the plan's name, which changes freely.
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

// Unbind deletes the bindings of policies, which is all that it takes to lift them.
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
