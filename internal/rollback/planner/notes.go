package planner

import (
	"slices"
	"strings"

	"github.com/telark/apiserver/internal/gitops/marks"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/internal/rollback/pods"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// notes says what a snapshot cannot hold, where the installation is likely to have some of it, and what else is written.
func notes(ref v1alpha1.SnapshotRef, steps []Step) []string {
	var notes, untracked []string
	for _, kind := range inventory.Kinds {
		if !kind.TrackedAt(ref.InventoryVersion) {
			untracked = append(untracked, kind.Name)
		}
	}
	if len(untracked) > 0 {
		notes = append(notes, "The snapshot is from before Telark kept these kinds, so they are not restored: "+strings.Join(untracked, ", ")+".")
	}
	var releases, revised []string
	for _, step := range steps {
		if step.Stored == nil {
			continue
		}
		if name := marks.HelmReleaseOf(step.Stored); name != "" {
			if releases = append(releases, "the Helm release "+name); step.Writes() && !slices.Contains(revised, name) {
				revised = append(revised, name)
			}
		} else if source := step.Source(); source.Tool() != "" {
			releases = append(releases, "the "+source.String())
		}
	}
	if len(revised) > 0 {
		notes = append(notes, "The Helm release "+pods.Some(revised)+" gets a new revision, if its record needs one and can take it. The result says which.")
	}
	slices.Sort(releases)
	const otherKinds = "Snapshots hold no other kinds, such as cluster-wide objects and most custom resources. "
	switch {
	case len(releases) > 0:
		notes = append(notes, otherKinds+"Any of those in "+pods.Some(slices.Compact(releases))+" stay as they are.")
	case slices.ContainsFunc(steps, func(s Step) bool { return s.Action == v1alpha1.ActionCreate && s.Kind.Workload }):
		notes = append(notes, otherKinds+"Any of those that were deleted with the workloads do not come back.")
	}
	return notes
}
