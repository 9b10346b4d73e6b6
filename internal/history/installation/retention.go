package installation

import (
	"cmp"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// MaxSnapshots caps the list in a status, for an application with many installations.
const MaxSnapshots = 500

// WaysBack returns the ids of the snapshots that an installation keeps whatever its limit, the most needed first.
func WaysBack(status *v1alpha1.ApplicationStatus, in *v1alpha1.InstallationStatus) []string {
	// The latest release may yet fail. The last healthy generation is then one from before it.
	refs, fallback := snapshotsOf(status, in.Installation), ""
	for _, ref := range refs[:len(refs)-len(latestRelease(status, in))] {
		if ref.Healthy {
			fallback = ref.ID
		}
	}
	var ids []string
	for _, id := range []string{in.LastHealthy, in.Previous, fallback, ptr.Deref(lastRolledOut(refs), v1alpha1.SnapshotRef{}).ID} {
		if id != "" && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids
}

// Retained returns the snapshots to keep: each installation's ways back and last keep generations, and the pinned
// ones. If those are too many, every installation gives up its least needed ones, so that all keep equally many.
func Retained(status *v1alpha1.ApplicationStatus, keep int, pinned []string) []v1alpha1.SnapshotRef {
	type claim struct {
		id           string
		rank, absent int
	}
	var claims []claim
	for i := range status.Installations {
		in := &status.Installations[i]
		for rank, id := range wanted(status, in, keep) {
			claims = append(claims, claim{id, rank, 1 - min(len(in.Objects), 1)})
		}
	}
	slices.SortStableFunc(claims, func(a, b claim) int { return cmp.Or(a.rank-b.rank, a.absent-b.absent) })
	kept := map[string]bool{}
	for _, ref := range status.Snapshots {
		kept[ref.ID] = slices.Contains(pinned, ref.ID) && status.InstallationNamed(ref.Installation()) != nil
	}
	for _, c := range claims[:min(len(claims), MaxSnapshots)] {
		kept[c.id] = true
	}
	return slices.DeleteFunc(slices.Clone(status.Snapshots), func(ref v1alpha1.SnapshotRef) bool { return !kept[ref.ID] })
}

// wanted returns the snapshots that an installation would keep, the most needed first.
func wanted(status *v1alpha1.ApplicationStatus, in *v1alpha1.InstallationStatus, keep int) []string {
	var (
		ids         []string
		generations int
		generation  int64
	)
	add := func(id string) {
		if !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	if latest := Latest(status, in.Installation); latest != nil { // A rollback needs it, and so does the next change.
		add(latest.ID)
	}
	for _, id := range WaysBack(status, in) {
		add(id)
	}
	for _, ref := range slices.Backward(snapshotsOf(status, in.Installation)) {
		if ref.Generation != generation {
			generations, generation = generations+1, ref.Generation
		}
		if generations <= keep {
			add(ref.ID)
		}
	}
	return ids
}

// ForgetDropped clears the ways back whose snapshots the status no longer lists.
func ForgetDropped(status *v1alpha1.ApplicationStatus) {
	listed := map[string]bool{}
	for _, ref := range status.Snapshots {
		listed[ref.ID] = true
	}
	for i := range status.Installations {
		for _, id := range []*string{&status.Installations[i].Previous, &status.Installations[i].LastHealthy} {
			if !listed[*id] {
				*id = ""
			}
		}
	}
}
