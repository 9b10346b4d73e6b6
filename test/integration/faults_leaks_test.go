package integration

import (
	"context"
	"math/rand/v2"
	"regexp"
	"strconv"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/history/snapshotstore"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
	"github.com/telark/apiserver/test/internal/sandbox"
)

// metric returns the value of a series with no labels, or nil.
func metric(t require.TestingT, p *sandbox.Process, name string) *float64 {
	text, err := p.Get(context.Background(), "/metrics")
	require.NoError(t, err)
	found := regexp.MustCompile(`(?m)^` + name + ` (\S+)$`).FindStringSubmatch(string(text))
	if found == nil {
		return nil
	}
	value, err := strconv.ParseFloat(found[1], 64)
	require.NoError(t, err)
	return &value
}

// checkGoroutines runs the workload with no faults, since a process that is killed leaks nothing.
func (s *storm) checkGoroutines(steps []func(context.Context, *rand.Rand)) {
	const watches, slack = 200, 60
	work := func(kinds ...string) {
		before := map[string]int{}
		for _, kind := range kinds {
			before[kind] = s.counted(kind)
		}
		s.during(steps, func() {
			eventually(s.t, func(c *assert.CollectT) {
				for _, kind := range kinds {
					assert.Greater(c, s.counted(kind), before[kind], kind)
				}
			})
		})
	}
	programs := []*sandbox.Process{box.APIServer, s.leader()}
	work("change", "rollback")
	var before []float64
	for _, p := range programs {
		before = append(before, *metric(s.t, p, "go_goroutines"))
	}
	for range watches {
		events, err := admin.Watch(s.t.Context(), &v1beta1.ProtectionPlanList{}, client.InNamespace(home))
		require.NoError(s.t, err)
		events.Stop()
	}
	work("edit", "approve", "exception", "cancel", "reactivate", "change", "rollback")
	eventually(s.t, func(c *assert.CollectT) {
		for i, p := range programs {
			assert.Less(c, *metric(c, p, "go_goroutines"), before[i]+slack, "leaked: goroutines of %s", p.Log)
		}
	})
}

// checkSnapshotsAreSwept hurries the sweep, which takes what a crash left between a blob and its entry.
func (s *storm) checkSnapshotsAreSwept() {
	s.replicas[1].Stop()
	require.NoError(s.t, box.Controllers.Restart(s.t.Context(), "--snapshot-sweep-interval=1s"))
	archive, err := snapshotstore.Open(admin, home, s.registry.Options)
	require.NoError(s.t, err)
	eventually(s.t, func(c *assert.CollectT) {
		var apps v1alpha1.ApplicationList
		require.NoError(c, admin.List(s.t.Context(), &apps))
		orphans, err := archive.Orphans(s.t.Context(), apps.Items)
		require.NoError(c, err)
		assert.Empty(c, orphans, "leaked: snapshots")
	})
}
