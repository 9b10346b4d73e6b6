// Package enforcement installs rendered admission policies, and finds out whether they are in effect.
package enforcement

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"

	"github.com/telark/apiserver/internal/freeze/policy"
	"github.com/telark/apiserver/internal/freeze/probe"
)

// errNoOwner means that the chart is being uninstalled, or is only partly installed.
var errNoOwner = errors.New("the chart's ClusterRole that owns the policies is missing")

// An engine keeps rendered policies as the objects that kube-apiserver, or Kyverno, applies.
type engine interface {
	// install returns what it found deleted or edited.
	install(ctx context.Context, rendered policy.Rendered, owner metav1.OwnerReference) (findings []string, err error)
	installed(ctx context.Context, selector client.MatchingLabels) ([]string, error)
	// unbind does the least that takes a policy out of effect.
	unbind(ctx context.Context, name string) error
	remove(ctx context.Context, name string) error
}

// Options configures an Installer.
type Options struct {
	Engine           policy.Engine
	KyvernoNamespace string
	// Owner names the ClusterRole that owns the policies. Uninstalling the chart then has the garbage collector
	// remove them, even if the controllers are not running.
	Owner string
}

// Installer installs policies with the chosen engine. It finds and removes those of the other too, so that a
// change of engine is like any other replacement of a policy.
type Installer struct {
	options       Options
	chosen, other engine
	kyverno       *kyvernoEngine
	cached        client.Reader
	prober        *probe.Prober
}

// NewInstaller returns an installer that works once the manager has started.
func NewInstaller(mgr ctrl.Manager, options Options) (*Installer, error) {
	prober, err := probe.New(mgr.GetConfig(), mgr.GetHTTPClient(), options.Engine)
	if err != nil {
		return nil, err
	}
	objects := store{cached: mgr.GetClient(), live: mgr.GetAPIReader(), writer: mgr.GetClient()}
	kyverno, err := newKyvernoEngine(mgr, objects, options)
	if err != nil {
		return nil, err
	}
	i := &Installer{options: options, kyverno: kyverno, cached: mgr.GetClient(), prober: prober}
	switch options.Engine {
	case policy.Native:
		i.chosen, i.other = nativeEngine{objects}, kyverno
	case policy.Kyverno:
		i.chosen, i.other = kyverno, nativeEngine{objects}
	default:
		return nil, fmt.Errorf("the engine must be %s or %s, not %q", policy.Native, policy.Kyverno, options.Engine)
	}
	return i, nil
}

// Watch makes a controller follow the objects of both engines.
func (i *Installer) Watch(controller *builder.Builder, h handler.EventHandler) *builder.Builder {
	return controller.
		Watches(&admissionv1.ValidatingAdmissionPolicy{}, h).
		Watches(&admissionv1.ValidatingAdmissionPolicyBinding{}, h).
		WatchesRawSource(i.kyverno.changes(h))
}

// Install creates or repairs a policy. The finding says what was deleted or edited.
// It is meaningful only if the policy had been installed before.
func (i *Installer) Install(ctx context.Context, rendered policy.Rendered) (finding string, err error) {
	var owner rbacv1.ClusterRole
	if err := i.cached.Get(ctx, client.ObjectKey{Name: i.options.Owner}, &owner); apierrors.IsNotFound(err) || owner.DeletionTimestamp != nil {
		return "", fmt.Errorf("%w: %s", errNoOwner, i.options.Owner)
	} else if err != nil {
		return "", err
	}
	findings, err := i.chosen.install(ctx, rendered, metav1.OwnerReference{
		APIVersion: rbacv1.SchemeGroupVersion.String(), Kind: "ClusterRole", Name: owner.Name, UID: owner.UID,
	})
	return strings.Join(findings, " and "), err
}

// NeedsAttention reports whether an error of the installer will last until someone acts.
func NeedsAttention(err error) bool {
	return apierrors.IsInvalid(err) || apierrors.IsForbidden(err) || apierrors.IsBadRequest(err) ||
		errors.Is(err, errNoOwner) || errors.Is(err, ErrNoKyverno) || errors.Is(err, errKyvernoDown)
}

// Installed returns the names of the selected policies, of either engine.
func (i *Installer) Installed(ctx context.Context, selector client.MatchingLabels) ([]string, error) {
	chosen, chosenErr := i.chosen.installed(ctx, selector)
	other, otherErr := i.other.installed(ctx, selector)
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(chosen, other)))), errors.Join(chosenErr, otherErr)
}

// ChangingEngine reports whether some of the selected policies are still the other engine's.
func (i *Installer) ChangingEngine(ctx context.Context, selector client.MatchingLabels) (bool, error) {
	names, err := i.other.installed(ctx, selector)
	return len(names) > 0, err
}

// Unbind takes the named policies out of effect, with as few writes as it can.
func (i *Installer) Unbind(ctx context.Context, names ...string) (err error) {
	for _, name := range names {
		err = errors.Join(err, i.chosen.unbind(ctx, name), i.other.unbind(ctx, name))
	}
	return err
}

// Remove deletes a policy.
func (i *Installer) Remove(ctx context.Context, name string) error {
	return errors.Join(i.chosen.remove(ctx, name), i.other.remove(ctx, name))
}
