package discovery

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/fluxcd/pkg/runtime/conditions"

	"github.com/telark/apiserver/internal/controller/discovery/snapshotter"
	"github.com/telark/apiserver/internal/history/change"
	"github.com/telark/apiserver/internal/history/installation"
	"github.com/telark/apiserver/internal/platform/metrics"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

const (
	reasonEvicted       = "Evicted"
	reasonBudgetReached = "BudgetReached"
)

// evict drops snapshots from a status. An installation that loses the one of its present state is due another,
// so that no rollback starts without a copy of what it overwrites.
func evict(status *v1alpha1.ApplicationStatus, evictions []snapshotter.Eviction) {
	for _, eviction := range evictions {
		in, latest := status.InstallationNamed(eviction.Installation()), installation.Latest(status, eviction.Installation())
		if in != nil && latest.Path == eviction.Path && len(in.Objects) > 0 && in.PendingSnapshot == 0 {
			in.PendingSnapshot = in.Generation
		}
		status.Snapshots = slices.DeleteFunc(status.Snapshots, func(ref v1alpha1.SnapshotRef) bool { return ref.Path == eviction.Path })
	}
}

// reportEvictions leaves a failure in the condition, since that is the more urgent.
func reportEvictions(app *v1alpha1.Application, evictions []snapshotter.Eviction) {
	const condition = v1alpha1.ConditionSnapshotted
	switch {
	case len(evictions) == 0, conditions.IsFalse(app, condition):
	case app.Status.History.PendingSnapshot != 0:
		conditions.MarkFalse(app, condition, reasonBudgetReached, "%s", describeEvictions(evictions))
	default:
		conditions.MarkTrue(app, condition, reasonEvicted, "%s", describeEvictions(evictions))
	}
}

func (r *reconciler) announceEvictions(app *v1alpha1.Application, evictions []snapshotter.Eviction) {
	for _, eviction := range evictions {
		metrics.Evictions.WithLabelValues(eviction.Need.String()).Inc()
	}
	if len(evictions) > 0 {
		r.Events.Warn(app, reasonEvicted, describeEvictions(evictions))
	}
}

func describeEvictions(evictions []snapshotter.Eviction) string {
	generations := map[v1alpha1.Installation][]string{}
	for _, eviction := range evictions {
		generations[eviction.Installation()] = append(generations[eviction.Installation()], strconv.FormatInt(eviction.Generation, 10))
	}
	var lost []string
	for name, numbers := range generations {
		lost = append(lost, fmt.Sprintf("generation %s in %s", strings.Join(numbers, " and "), name))
	}
	slices.Sort(lost)
	return change.Clip(fmt.Sprintf("The snapshot budget is full, and a namespace may take %s of it. Evicted: %s", evictions[0].Share, strings.Join(lost, "; ")))
}
