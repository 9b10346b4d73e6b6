package render

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

func TestCoverageAgreesWithAnHourByHourScan(t *testing.T) {
	hour := func(n int) *metav1.Time { return new(metav1.Date(2026, 12, 1, n, 0, 0, 0, time.UTC)) }
	random := rand.New(rand.NewPCG(6, 1))
	for range 2000 {
		r := &v1beta1.PlanReport{Window: v1beta1.ReportWindow{StartAt: *hour(5), EndAt: hour(25)}, GeneratedAt: *hour(random.IntN(32)), CanceledAt: hour(random.IntN(32))}
		for range random.IntN(5) {
			from := random.IntN(30)
			r.Enforced = append(r.Enforced, v1alpha1.Period{From: *hour(from), Until: []*metav1.Time{hour(from), hour(from + 2), hour(from + 7), nil}[random.IntN(4)]})
		}
		var want, got []bool
		for h := 5; h < 25 && hour(h).Before(&r.GeneratedAt); h++ {
			want = append(want, slices.ContainsFunc(r.Enforced, func(p v1alpha1.Period) bool {
				return !hour(h).Before(&p.From) && (p.Until == nil || hour(h).Before(p.Until))
			}))
		}
		for _, s := range coverage(r) {
			require.Equal(t, hour(5+len(got)).Time, s.from)
			got = append(got, slices.Repeat([]bool{s.held}, int(s.until.Sub(s.from).Hours()))...)
		}
		require.Equal(t, want, got, "%+v", r)
	}
}
