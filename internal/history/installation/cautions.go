package installation

import (
	"fmt"
	"slices"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// Cautions says why a snapshot may not be the one that somebody wants, and names a better one.
func Cautions(status *v1alpha1.ApplicationStatus, target v1alpha1.SnapshotRef) []string {
	in := status.InstallationNamed(target.Installation())
	if in == nil {
		return nil
	}
	refs := snapshotsOf(status, in.Installation)
	lastHealthy := slices.IndexFunc(refs, func(ref *v1alpha1.SnapshotRef) bool { return ref.ID == in.LastHealthy })
	switch now, rolledOut := current(status, in), lastRolledOut(refs); {
	case now != nil && now.ID == target.ID:
		return []string{fmt.Sprintf("Generation %d is the latest recorded state.%s", target.Generation, furtherBack(refs, in.Previous))}
	// A snapshot without an inventory version is from before Telark judged each one.
	case lastHealthy >= 0 && !target.Healthy && target.ID != in.LastHealthy && target.InventoryVersion > 0:
		return []string{fmt.Sprintf("Generation %d is not known to be healthy. The last healthy one is generation %d.", target.Generation, refs[lastHealthy].Generation)}
	case target.ID == in.LastHealthy && rolledOut != nil && rolledOut.Generation < target.Generation:
		return []string{fmt.Sprintf("Generation %d changed configuration, and pods may never have started with it. If that is the fault, go back to generation %d.",
			target.Generation, rolledOut.Generation)}
	}
	return nil
}

func furtherBack(refs []*v1alpha1.SnapshotRef, previous string) (advice string) {
	if previous != "" {
		advice = " To undo the latest release, go back to previous."
	}
	if len(refs) > 1 && refs[len(refs)-2].ID != previous {
		advice += fmt.Sprintf(" The snapshot before it is of generation %d.", refs[len(refs)-2].Generation)
	}
	return advice
}

// lastRolledOut returns the latest healthy snapshot that was no change of configuration, or nil.
// New configuration is healthy as soon as it is written, although the running pods may not have read it.
func lastRolledOut(refs []*v1alpha1.SnapshotRef) *v1alpha1.SnapshotRef {
	for _, ref := range slices.Backward(refs) {
		if ref.Healthy && ref.ChangeClass != v1alpha1.ClassConfig {
			return ref
		}
	}
	return nil
}
