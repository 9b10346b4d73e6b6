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

	"github.com/telark/apiserver/internal/policy"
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
	patch, err := json.Marshal(metav1.PartialObjectMetadata{
		ObjectMeta: metav1.ObjectMeta{Annotations: map[string]string{policy.ProbeAnnotation: policy.Hash(name)}},
	})
	if err != nil {
		return false, false, err
	}
	result := i.rbac.Patch(types.MergePatchType).Resource("clusterroles").Name(i.owner).Param("dryRun", metav1.DryRunAll).Body(patch).Do(ctx)
	switch err := result.Error(); {
	case apierrors.IsForbidden(err) && strings.Contains(err.Error(), name):
		return true, false, nil
	case err != nil:
		return false, false, fmt.Errorf("probing the policy %s: %w", name, err)
	}
	return false, slices.ContainsFunc(result.Warnings(), func(w net.WarningHeader) bool { return strings.Contains(w.Text, name) }), nil
}
