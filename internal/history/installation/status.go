package installation

import (
	"slices"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// Ensure returns the state of an installation, which it adds if necessary. Adding one moves the others.
func Ensure(status *v1alpha1.ApplicationStatus, name v1alpha1.Installation) *v1alpha1.InstallationStatus {
	if in := status.InstallationNamed(name); in != nil {
		return in
	}
	status.Installations = append(status.Installations, v1alpha1.InstallationStatus{Installation: name})
	slices.SortFunc(status.Installations, func(a, b v1alpha1.InstallationStatus) int { return Compare(a.Installation, b.Installation) })
	return status.InstallationNamed(name)
}

// snapshotsOf returns an installation's snapshots, oldest first, as pointers into the status.
func snapshotsOf(status *v1alpha1.ApplicationStatus, name v1alpha1.Installation) []*v1alpha1.SnapshotRef {
	var refs []*v1alpha1.SnapshotRef
	for i := range status.Snapshots {
		if status.Snapshots[i].Installation() == name {
			refs = append(refs, &status.Snapshots[i])
		}
	}
	return refs
}

// Latest returns an installation's latest snapshot, or nil.
func Latest(status *v1alpha1.ApplicationStatus, name v1alpha1.Installation) *v1alpha1.SnapshotRef {
	if refs := snapshotsOf(status, name); len(refs) > 0 {
		return refs[len(refs)-1]
	}
	return nil
}

// current returns the snapshot of an installation as it is now, or nil.
func current(status *v1alpha1.ApplicationStatus, in *v1alpha1.InstallationStatus) *v1alpha1.SnapshotRef {
	if latest := Latest(status, in.Installation); latest != nil && latest.SupersededBy == 0 && in.PendingSnapshot == 0 {
		return latest
	}
	return nil
}
