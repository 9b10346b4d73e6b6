package planner

import (
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

func TestASecretThatWasOnlyRenewedIsKept(t *testing.T) {
	ref := v1alpha1.ResourceRef{Namespace: "shop", Kind: "Secret", Name: "pull"}
	named := []v1alpha1.FieldChange{{Object: ref.String()}}
	for name, c := range map[string]struct {
		secretType corev1.SecretType
		log        []v1alpha1.ChangeLogEntry
		want       v1alpha1.RestoreAction
	}{
		"no entry since names it": {corev1.SecretTypeDockerConfigJson, []v1alpha1.ChangeLogEntry{{Generation: 1, Changes: named}, {Generation: 2}, {Generation: 3}}, v1alpha1.ActionSkip},
		"someone changed it":      {corev1.SecretTypeDockerConfigJson, []v1alpha1.ChangeLogEntry{{Generation: 2, Changes: named}, {Generation: 3}}, v1alpha1.ActionUpdate},
		"an entry was dropped":    {corev1.SecretTypeDockerConfigJson, []v1alpha1.ChangeLogEntry{{Generation: 3}}, v1alpha1.ActionUpdate},
		"changes were omitted":    {corev1.SecretTypeDockerConfigJson, []v1alpha1.ChangeLogEntry{{Generation: 2, OmittedChanges: 1}, {Generation: 3}}, v1alpha1.ActionUpdate},
		"no program renews it":    {corev1.SecretTypeOpaque, []v1alpha1.ChangeLogEntry{{Generation: 2}, {Generation: 3}}, v1alpha1.ActionUpdate},
	} {
		step := Step{Ref: ref, Action: v1alpha1.ActionUpdate, Live: &corev1.Secret{Type: c.secretType}}
		step.keepRenewed(v1alpha1.ApplicationHistory{Generation: 3, ChangeLog: c.log}, 1)
		assert.Equal(t, c.want, step.Action, name)
	}
}
