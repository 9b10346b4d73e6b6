package observer

import (
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestOtherWritersExpressionsStayInTheSelector(t *testing.T) {
	type requirements = []metav1.LabelSelectorRequirement
	frozen := func(name string) metav1.LabelSelectorRequirement {
		return metav1.LabelSelectorRequirement{Key: corev1.LabelMetadataName, Operator: metav1.LabelSelectorOpIn, Values: []string{name}}
	}
	aks := metav1.LabelSelectorRequirement{Key: "control-plane", Operator: metav1.LabelSelectorOpNotIn, Values: []string{"true"}}
	got := keepingOthers(&metav1.LabelSelector{MatchExpressions: requirements{frozen("shop")}}, &metav1.LabelSelector{MatchExpressions: requirements{frozen("old"), aks}})
	assert.Equal(t, requirements{frozen("shop"), aks}, got.MatchExpressions)
}
