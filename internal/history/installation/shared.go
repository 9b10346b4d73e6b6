package installation

import (
	"slices"
	"strings"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// ChangedByAnother returns the release that has changed a shared object since a snapshot, as part of a change of its
// own. Restoring the object would undo a part of that release.
func ChangedByAnother(status *v1alpha1.ApplicationStatus, target v1alpha1.SnapshotRef, object v1alpha1.ResourceRef) (v1alpha1.Installation, bool) {
	name, log := target.Installation(), status.History.ChangeLog
	for _, entry := range slices.Backward(log) {
		other := status.InstallationNamed(entry.Installation())
		if entry.Generation <= target.Generation || other == nil || other.Installation == name || !has(other, object.String()) ||
			!slices.ContainsFunc(entry.Changes, func(c v1alpha1.FieldChange) bool { return c.Object == object.String() }) {
			continue
		}
		// One sync may have changed both releases. The object is then as much this one's.
		together := slices.ContainsFunc(log, func(own v1alpha1.ChangeLogEntry) bool {
			return own.Installation() == name && own.DetectedAt.Equal(&entry.DetectedAt) && goesBeyond(own, other)
		})
		if in := status.InstallationNamed(name); in != nil && has(in, object.String()) && goesBeyond(entry, in) && !together {
			return other.Installation, true
		}
	}
	return v1alpha1.Installation{}, false
}

// goesBeyond reports whether an entry changed an object that an installation does not have.
func goesBeyond(entry v1alpha1.ChangeLogEntry, in *v1alpha1.InstallationStatus) bool {
	return slices.ContainsFunc(entry.Changes, func(c v1alpha1.FieldChange) bool { return c.Object != "" && !has(in, c.Object) })
}

func has(in *v1alpha1.InstallationStatus, object string) bool {
	namespace, key, _ := strings.Cut(object, "/")
	return namespace == in.Namespace && slices.Contains(in.Objects, key)
}
