package enforcement

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/net"
	rbacv1apply "k8s.io/client-go/applyconfigurations/rbac/v1"

	"github.com/telark/apiserver/internal/freeze/policy"
	"github.com/telark/apiserver/internal/freeze/refusal"
)

// InEffect reports whether kube-apiserver applies the policy in the mode that it was rendered for.
func (i *Installer) InEffect(ctx context.Context, rendered policy.Rendered) (bool, error) {
	denies, warns, err := i.probe(ctx, rendered.Policy.Name)
	if rendered.Denies() {
		return denies, err
	}
	return warns, err
}

// Retire removes a policy, and reports whether kube-apiserver has stopped applying it.
func (i *Installer) Retire(ctx context.Context, name string) (gone bool, err error) {
	if err := i.Remove(ctx, name); err != nil {
		return false, err
	}
	return i.Gone(ctx, name)
}

// Gone reports whether kube-apiserver has stopped applying a policy.
func (i *Installer) Gone(ctx context.Context, name string) (bool, error) {
	denies, warns, err := i.probe(ctx, name)
	return err == nil && !denies && !warns, err
}

// probe sends the dry-run that only the named policy objects to.
func (i *Installer) probe(ctx context.Context, name string) (denies, warns bool, err error) {
	hash := refusal.HashIn(name)
	role := rbacv1apply.ClusterRole(policy.ProbeName(hash)).WithAnnotations(map[string]string{policy.ProbeAnnotation: hash})
	patch, err := json.Marshal(role)
	if err != nil {
		return false, false, err
	}
	result := i.rbac.Patch(types.ApplyPatchType).Resource("clusterroles").Name(*role.Name).
		Param("dryRun", metav1.DryRunAll).Param("fieldManager", "telark").Body(patch).Do(ctx)
	switch err := result.Error(); {
	case apierrors.IsForbidden(err) && strings.Contains(err.Error(), name):
		return true, false, nil
	case err != nil:
		return false, false, fmt.Errorf("probing the policy %s: %w", name, err)
	}
	return false, slices.ContainsFunc(result.Warnings(), func(w net.WarningHeader) bool { return strings.Contains(w.Text, name) }), nil
}
