package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// ApplicationMetrics has counts of an application's changes, and the resource usage of its workloads.
type ApplicationMetrics struct {
	// Derived has counts that are computed from the application's history.
	// +optional
	Derived ChangeMetrics `json:"derived,omitzero"`
	// Workloads has an entry for each workload.
	// +optional
	// +listType=atomic
	Workloads []WorkloadMetrics `json:"workloads,omitempty"`
}

// ChangeMetrics counts the changes since an application was discovered.
// The totals include entries that have been dropped from the change log.
type ChangeMetrics struct {
	// TotalChanges counts all history entries.
	// +optional
	TotalChanges int64 `json:"totalChanges"`
	// TotalIncidents counts the incidents.
	// +optional
	TotalIncidents int64 `json:"totalIncidents"`
	// TotalRecoveries counts the recoveries.
	// +optional
	TotalRecoveries int64 `json:"totalRecoveries"`
	// SnapshotCount is how many snapshots are kept.
	// +optional
	SnapshotCount int32 `json:"snapshotCount"`
	// UniqueFingerprints counts the distinct changes in the change log.
	// +optional
	UniqueFingerprints int32 `json:"uniqueFingerprints"`
	// ChangesByClass counts the history entries of each class.
	// +optional
	ChangesByClass map[string]int64 `json:"changesByClass,omitempty"`
	// ChangesBySeverity counts the history entries of each severity.
	// +optional
	ChangesBySeverity map[string]int64 `json:"changesBySeverity,omitempty"`
	// FirstChangeDetectedAt is the time of the first history entry.
	// +optional
	FirstChangeDetectedAt *metav1.Time `json:"firstChangeDetectedAt,omitempty"`
	// LastChangeDetectedAt is the time of the latest history entry.
	// +optional
	LastChangeDetectedAt *metav1.Time `json:"lastChangeDetectedAt,omitempty"`
	// ChangeVelocityPerDay is the average number of entries per day, from the first entry to the latest.
	// A period shorter than a day counts as one day.
	// +optional
	ChangeVelocityPerDay float64 `json:"changeVelocityPerDay"`
}

// WorkloadMetrics has the requested and the used resources of one workload.
type WorkloadMetrics struct {
	// ResourceName is the workload's name.
	// +optional
	ResourceName string `json:"resourceName,omitempty"`
	// ResourceKind is the workload's kind.
	// +optional
	ResourceKind string `json:"resourceKind,omitempty"`
	// Namespace is the workload's namespace.
	// +optional
	Namespace string `json:"namespace,omitempty"`
	// Baseline has the workload's desired replicas, requests and limits.
	// +optional
	Baseline WorkloadBaseline `json:"baseline,omitzero"`
	// Usage is the latest sample of the workload's CPU and memory usage.
	// +optional
	Usage WorkloadUsage `json:"usage"`
}

// WorkloadBaseline has a workload's desired replicas, requests and limits.
type WorkloadBaseline struct {
	// Replicas is the desired number of pods.
	// +optional
	Replicas int32 `json:"replicas"`
	// Requests sums the requests of one pod's containers.
	// +optional
	Requests map[string]string `json:"requests,omitempty"`
	// Limits sums the limits of one pod's containers.
	// +optional
	Limits map[string]string `json:"limits,omitempty"`
}

// WorkloadUsage is a sample from metrics.k8s.io.
type WorkloadUsage struct {
	// Available is whether there is a sample.
	// +optional
	Available bool `json:"available"`
	// Timestamp is when the sample was taken.
	// +optional
	Timestamp *metav1.Time `json:"timestamp,omitempty"`
	// Resources sums the usage of the workload's pods.
	// +optional
	Resources UsageTotals `json:"resources,omitzero"`
}

// UsageTotals sums the usage of a workload's pods.
type UsageTotals struct {
	// TotalCPU is a quantity, or "unavailable".
	// +optional
	TotalCPU string `json:"totalCpu,omitempty"`
	// TotalMemory is a quantity, or "unavailable".
	// +optional
	TotalMemory string `json:"totalMemory,omitempty"`
}
