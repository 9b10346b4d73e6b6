package reporting

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/internal/evidence/report"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

func TestAFloodOfWindowsPushesOutNoApprovedReport(t *testing.T) {
	now, r := time.Now(), &reconciler{retention: 24 * time.Hour}
	entry := func(id string, weight int, age time.Duration) report.Entry {
		return report.Entry{Closed: true, Weight: weight, Window: v1beta1.ReportWindow{ID: id, EndAt: new(metav1.NewTime(now.Add(-age)))}}
	}
	open := entry("open", 1, 0)
	open.Closed = false
	entries := []report.Entry{entry("expired", 4, 25*time.Hour), entry("approved", 3, time.Hour), entry("eventful", 2, time.Hour), open, entry("current", 1, 0)}
	surplusWith := func(flood int) []string {
		all := slices.Clone(entries)
		for i := range flood {
			all = append(all, entry(fmt.Sprint("flood-", i), 1, 0))
		}
		return slices.Sorted(maps.Keys(r.surplus(all, entries[4], now)))
	}
	assert.Empty(t, surplusWith(maxWindows-3))
	assert.Equal(t, []string{"expired"}, surplusWith(maxWindows-2))
	assert.Equal(t, []string{"expired", "flood-0", "flood-1"}, surplusWith(maxWindows))
}
