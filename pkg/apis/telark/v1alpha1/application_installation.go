package v1alpha1

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Installation names an application's objects in one namespace and of one release.
// Each history entry, snapshot and rollback belongs to one installation.
type Installation struct {
	// Namespace is the namespace of the installation's objects.
	// +optional
	Namespace string `json:"namespace,omitempty"`
	// Release is the label app.kubernetes.io/instance of the installation's workloads, if they have it.
	// +optional
	Release string `json:"release,omitempty"`
}

// String returns the namespace, followed by a slash and the release if there is one.
func (i Installation) String() string {
	if i.Release == "" {
		return i.Namespace
	}
	return i.Namespace + "/" + i.Release
}

// Selects reports whether another installation matches the fields that are set in this one.
func (i Installation) Selects(other Installation) bool {
	return (i.Namespace == "" || i.Namespace == other.Namespace) && (i.Release == "" || i.Release == other.Release)
}

// InstallationStatus is the state of one installation.
type InstallationStatus struct {
	Installation `json:",inline"`
	// Objects lists the installation's objects, each as Kind/name.
	// +optional
	// +listType=atomic
	Objects []string `json:"objects,omitempty"`
	// Health compares the installation's ready replicas with its desired replicas.
	// +optional
	Health ApplicationHealth `json:"health,omitzero"`
	// Generation is the number of the latest history entry that changed the installation's objects.
	// +optional
	Generation int64 `json:"generation,omitempty"`
	// ChangedAt is when Telark detected that change.
	// +optional
	ChangedAt *metav1.Time `json:"changedAt,omitempty"`
	// PendingSnapshot is the generation whose snapshot has not been stored yet, if any.
	// +optional
	PendingSnapshot int64 `json:"pendingSnapshot,omitempty"`
	// Previous is the id of the snapshot from before the installation's latest release.
	// +optional
	Previous string `json:"previous,omitempty"`
	// LastHealthy is the id of the snapshot that a rollback to last-healthy restores.
	// +optional
	LastHealthy string `json:"lastHealthy,omitempty"`
	// AbsentSince is when the installation's last object disappeared. Telark keeps its snapshots for a while after that.
	// +optional
	AbsentSince *metav1.Time `json:"absentSince,omitempty"`
}

// InstallationNamed returns the state of an installation, or nil if the application has no such installation.
func (s *ApplicationStatus) InstallationNamed(name Installation) *InstallationStatus {
	for i := range s.Installations {
		if s.Installations[i].Installation == name {
			return &s.Installations[i]
		}
	}
	return nil
}

// ResourcesOf returns the objects of an installation.
func (s *ApplicationStatus) ResourcesOf(name Installation) []ResourceRef {
	var refs []ResourceRef
	installation := s.InstallationNamed(name)
	for _, ref := range s.Resources {
		if ref.Namespace == name.Namespace && (installation == nil || slices.Contains(installation.Objects, ref.Kind+"/"+ref.Name)) {
			refs = append(refs, ref)
		}
	}
	return refs
}

// Installation returns the installation that the entry belongs to. It is empty for an entry that may span several.
func (e *ChangeLogEntry) Installation() Installation { return Installation{e.Namespace, e.Release} }

// Installation returns the installation that the snapshot is a copy of.
func (r SnapshotRef) Installation() Installation { return Installation{r.Namespace, r.Release} }

// Installation returns the installation that the rollback restores.
func (r *RollbackRecord) Installation() Installation { return Installation{r.Namespace, r.Release} }

// Installation returns the installation whose rollback added the object to the hold.
func (o HeldObject) Installation() Installation { return Installation{o.Namespace, o.Release} }
