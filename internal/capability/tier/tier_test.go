package tier

import (
	"testing"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/internal/capability/v1alpha3"
)

func TestATierFallsBackSectionBySection(t *testing.T) {
	partial := func(name string) []v1alpha3.CapabilityClass {
		return []v1alpha3.CapabilityClass{{
			ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: v1alpha3.CapabilityClassSpec{HPA: &v1alpha3.Autoscaling{MinReplicas: 1, MaxReplicas: 9}},
		}}
	}
	for _, c := range []struct {
		asked     string
		installed []v1alpha3.CapabilityClass
		want      []any
	}{
		{"dev", nil, []any{"dev", "50m", 2, 2}},
		{"", nil, []any{"standard", "250m", 4, 3}},
		{"gold", partial("standard"), []any{"standard", "250m", 9, 3}},
		{"gold", partial("gold"), []any{"gold", "250m", 9, 3}},
		{"premium", partial("standard"), []any{"premium", "500m", 20, 5}},
		{"premium", partial("premium"), []any{"premium", "500m", 9, 5}},
	} {
		got := Resolve(c.asked, c.installed)
		assert.Equal(t, c.want, []any{got.Name, got.Spec.Resources.Requests.Cpu().String(), int(got.Spec.HPA.MaxReplicas), int(got.Spec.Resilience.Retry.MaxAttempts)})
		assert.EqualValues(t, 80, *got.Spec.HPA.TargetCPUUtilizationPercentage)
	}
}
