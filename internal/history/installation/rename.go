package installation

import (
	"slices"

	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// FollowLabels renames each installation whose workloads have got a new release label, as when Argo CD adopts them.
// It is still the same installation, and keeps its history and its snapshots.
func FollowLabels(status *v1alpha1.ApplicationStatus, objects []*inventory.Object) {
	for _, in := range status.Installations {
		renamed := v1alpha1.Installation{Namespace: in.Namespace, Release: newLabel(in, objects)}
		if renamed.Release != "" && status.InstallationNamed(renamed) == nil {
			rename(status, in.Installation, renamed.Release)
		}
	}
}

// newLabel returns "" if a workload still has the installation's label.
func newLabel(in v1alpha1.InstallationStatus, objects []*inventory.Object) (label string) {
	for _, o := range objects {
		switch {
		case o.Workload == nil || o.Namespace != in.Namespace || o.Release == "":
		case o.Release == in.Release:
			return ""
		case label == "" && slices.Contains(in.Objects, Key(o)):
			label = o.Release
		}
	}
	return label
}

func rename(status *v1alpha1.ApplicationStatus, from v1alpha1.Installation, release string) {
	update := func(namespace string, field *string) {
		if namespace == from.Namespace && *field == from.Release {
			*field = release
		}
	}
	for i, in := range status.Installations {
		update(in.Namespace, &status.Installations[i].Release)
	}
	for i, entry := range status.History.ChangeLog {
		update(entry.Namespace, &status.History.ChangeLog[i].Release)
	}
	for i, ref := range status.Snapshots {
		update(ref.Namespace, &status.Snapshots[i].Release)
	}
	for i, record := range status.Rollbacks {
		update(record.Namespace, &status.Rollbacks[i].Release)
	}
	if status.Hold != nil {
		for i, held := range status.Hold.Objects {
			update(held.Namespace, &status.Hold.Objects[i].Release)
		}
	}
}
