package discovery

import (
	"slices"
	"strings"

	"github.com/fluxcd/pkg/runtime/conditions"

	"github.com/telark/apiserver/internal/history/change"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// maxObjects keeps a status far below etcd's limit.
const maxObjects = 750

// reportCompleteness trims an application that is too large to track, keeping its workloads.
func reportCompleteness(rs *reconcileState) {
	const condition = v1alpha1.ConditionComplete
	switch total, values := len(rs.objects), labelValues(rs.objects); {
	case total > maxObjects:
		slices.SortStableFunc(rs.objects, func(a, b *inventory.Object) int { return rank(a) - rank(b) })
		rs.objects = slices.SortedFunc(slices.Values(rs.objects[:maxObjects]), inventory.Compare)
		conditions.MarkFalse(rs.app, condition, "TooManyObjects",
			"The application has %d objects, of which %d are tracked and snapshotted; split it with labels", total, maxObjects)
	case len(values) > 1:
		conditions.MarkFalse(rs.app, condition, "NameCollision",
			"%s", change.Clip("These names make one object name, and so one application: "+strings.Join(values, ", ")))
	default:
		conditions.MarkTrue(rs.app, condition, "Tracked", "Every object is tracked")
	}
}

func rank(o *inventory.Object) int {
	if o.Workload != nil || o.Kind.Custom {
		return 0
	}
	return 1
}
