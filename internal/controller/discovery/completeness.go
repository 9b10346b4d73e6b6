package discovery

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/fluxcd/pkg/runtime/conditions"

	"github.com/telark/apiserver/internal/history/change"
	"github.com/telark/apiserver/internal/history/installation"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// maxObjects keeps a status far below etcd's limit. An object counts once for each installation that has it.
const maxObjects = 750

// reportCompleteness trims an application that is too large to track.
func reportCompleteness(rs *reconcileState) {
	const condition = v1alpha1.ConditionComplete
	total := 0
	for _, objects := range rs.members {
		total += len(objects)
	}
	switch values := labelValues(rs.objects); {
	case total > maxObjects:
		rs.members, rs.objects = trimmed(rs.members)
		conditions.MarkFalse(rs.app, condition, "TooManyObjects",
			"The application has %d objects, of which %d are tracked and snapshotted; split it with labels", total, maxObjects)
	case len(values) > 1:
		conditions.MarkFalse(rs.app, condition, "NameCollision",
			"%s", change.Clip("These names make one object name, and so one application: "+strings.Join(values, ", ")))
	default:
		conditions.MarkTrue(rs.app, condition, "Tracked", "Every object is tracked")
	}
}

// trimmed lets the installations take turns, each with its workloads first. A large one then costs a small one nothing.
func trimmed(all installation.Members) (installation.Members, []*inventory.Object) {
	type place struct {
		turn int
		in   v1alpha1.Installation
		o    *inventory.Object
	}
	var places []place
	for _, name := range slices.SortedFunc(maps.Keys(all), installation.Compare) {
		for turn, o := range slices.SortedStableFunc(slices.Values(all[name]), workloadsFirst) {
			places = append(places, place{turn, name, o})
		}
	}
	slices.SortStableFunc(places, func(a, b place) int { return cmp.Compare(a.turn, b.turn) })
	places = places[:maxObjects]
	slices.SortFunc(places, func(a, b place) int { return inventory.Compare(a.o, b.o) })

	members := installation.Members{}
	var objects []*inventory.Object
	for _, p := range places {
		members[p.in], objects = append(members[p.in], p.o), append(objects, p.o)
	}
	return members, slices.Compact(objects)
}

func workloadsFirst(a, b *inventory.Object) int {
	rank := func(o *inventory.Object) int {
		if o.Workload != nil || o.Kind.Custom {
			return 0
		}
		return 1
	}
	return rank(a) - rank(b)
}
