package client

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/telark/apiserver/internal/gitops/marks"
)

// impersonatedFor returns the user that Flux impersonates for a Kustomization or a HelmRelease, if any.
func (t Tools) impersonatedFor(source *unstructured.Unstructured) string {
	account, _, _ := unstructured.NestedString(source.Object, "spec", "serviceAccountName")
	if account = cmp.Or(account, t.FluxDefaultAccount); account == "" {
		return ""
	}
	return accountsOf(source.GetNamespace()) + account
}

func accountsOf(namespace string) string { return "system:serviceaccount:" + namespace + ":" }

// fluxUser returns whom a Kustomization applies as. Its status does not say, so without impersonation this
// assumes the first of FluxUsers.
func (t Tools) fluxUser(kustomization *unstructured.Unstructured) string {
	controller := marks.Flux
	if len(t.FluxUsers) > 0 {
		controller = t.FluxUsers[0]
	}
	return cmp.Or(t.impersonatedFor(kustomization), controller)
}

// Revision returns the Git revision in a source's status, if the source's tool applies as the given user.
func (t Tools) Revision(ctx context.Context, source marks.Source, user string) string {
	users := t.FluxUsers
	if source.Tool() == marks.ArgoCD {
		users = t.ArgoCDUsers
	}
	listed := slices.Contains(users, user)
	mayBeImpersonated := source.Tool() == marks.Flux && strings.HasPrefix(user, accountsOf(source.Namespace))
	if source.Tool() == "" || !listed && !mayBeImpersonated {
		return ""
	}
	obj, _ := t.get(ctx, source) // The revision is optional, so an error must not fail the history entry.
	if obj == nil || !listed && user != t.impersonatedFor(obj) {
		return ""
	}
	return reportedBy(obj).revision()
}
