package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// The types of an application's conditions.
const (
	// ConditionPublished is true while discovery finds the application's workloads.
	ConditionPublished = "Published"
	// ConditionComplete is false when the application is too large to track whole, or its name is ambiguous.
	ConditionComplete = "Complete"
	// ConditionSnapshotted is false when a snapshot could not be taken, or cannot be read whole.
	ConditionSnapshotted = "Snapshotted"
	// ConditionOwnerTracked is false when a custom resource that owns a workload cannot be read.
	ConditionOwnerTracked = "OwnerTracked"
	// ConditionRollbackReverted is false while the latest rollback stands, and true once something has undone it.
	ConditionRollbackReverted = "RollbackReverted"
)

// ApplicationStatus holds what an application is made of, its health and its history.
type ApplicationStatus struct {
	// ObservedGeneration is the object's generation that this status describes, or -1 before the first.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Conditions say whether the application is found and fully recorded.
	// +optional
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// CreatedAt is when the application was first discovered.
	// +optional
	CreatedAt *metav1.Time `json:"createdAt,omitempty"`
	// LastUpdated is when discovery last changed this status.
	// +optional
	LastUpdated *metav1.Time `json:"lastUpdated,omitempty"`

	// Namespaces lists where the application runs.
	// +optional
	Namespaces NamespaceSummary `json:"namespaces,omitzero"`
	// Resources lists its objects.
	// +optional
	// +listType=atomic
	Resources []ResourceRef `json:"resources,omitempty"`
	// ResourceSummary counts them by kind.
	// +optional
	ResourceSummary map[string]int32 `json:"resourceSummary,omitempty"`
	// ResourceCount counts them all.
	// +optional
	ResourceCount int32 `json:"resourceCount,omitempty"`
	// Health sums up its replicas.
	// +optional
	Health ApplicationHealth `json:"health,omitzero"`
	// Images lists the images of its containers.
	// +optional
	// +listType=atomic
	Images []string `json:"images,omitempty"`
	// Ports lists the ports of its containers and Services.
	// +optional
	// +listType=atomic
	Ports []int32 `json:"ports,omitempty"`
	// EnvVarKeys lists the names of its environment variables.
	// +optional
	// +listType=atomic
	EnvVarKeys []string `json:"envVarKeys,omitempty"`
	// ConfigMapRefs names the ConfigMaps that its workloads use.
	// +optional
	// +listType=atomic
	ConfigMapRefs []string `json:"configMapRefs,omitempty"`
	// SecretRefs names the Secrets that its workloads use.
	// +optional
	// +listType=atomic
	SecretRefs []string `json:"secretRefs,omitempty"`
	// ServiceMappings lists its Services' ports as type:protocol:port:targetPort.
	// +optional
	// +listType=atomic
	ServiceMappings []string `json:"serviceMappings,omitempty"`
	// IngressRules lists its Ingresses' rules as host:path:service.
	// +optional
	// +listType=atomic
	IngressRules []string `json:"ingressRules,omitempty"`
	// Metrics counts its changes and holds its workloads' usage.
	// +optional
	Metrics ApplicationMetrics `json:"metrics,omitzero"`

	// History lists its latest changes.
	// +optional
	History ApplicationHistory `json:"history,omitzero"`
	// Snapshots lists the snapshots that are kept, oldest first.
	// +optional
	// +listType=atomic
	Snapshots []SnapshotRef `json:"snapshots,omitempty"`
	// Rollbacks lists the latest rollbacks, oldest first.
	// +optional
	// +listType=atomic
	Rollbacks []RollbackRecord `json:"rollbacks,omitempty"`
	// LastForceSync is the latest forced rediscovery.
	// +optional
	LastForceSync *ForceSync `json:"lastForceSync,omitempty"`
	// AbsentSince is when the last workload went. The application is kept for a while after that.
	// +optional
	AbsentSince *metav1.Time `json:"absentSince,omitempty"`
	// Fingerprints holds a digest of each object as last recorded, by namespace/Kind/name.
	// It is how a change is found that was made while the controllers were down.
	// +optional
	Fingerprints map[string]string `json:"fingerprints,omitempty"`
	// Hold is the GitOps hold in force, if any.
	// +optional
	Hold *Hold `json:"hold,omitempty"`
}

// NamespaceSummary lists where an application runs.
type NamespaceSummary struct {
	// Total is the number of namespaces.
	// +optional
	Total int32 `json:"total"`
	// Items has an entry for each.
	// +optional
	// +listType=atomic
	Items []NamespaceCount `json:"items,omitempty"`
}

// NamespaceCount counts an application's objects in one namespace.
type NamespaceCount struct {
	// Name is the namespace.
	// +optional
	Name string `json:"name,omitempty"`
	// ResourceCount is the number of objects.
	// +optional
	ResourceCount int32 `json:"resourceCount"`
}

// ApplicationHealth sums up an application's replicas.
type ApplicationHealth struct {
	// Status is unknown with none desired, down with none ready, degraded with fewer, else healthy.
	// +optional
	Status HealthStatus `json:"status,omitempty"`
	// Reason explains the status.
	// +optional
	Reason string `json:"reason,omitempty"`
	// ReadyReplicas is how many replicas are ready.
	// +optional
	ReadyReplicas int32 `json:"readyReplicas"`
	// TotalReplicas is how many are desired.
	// +optional
	TotalReplicas int32 `json:"totalReplicas"`
	// ProgressingSince is when a rollout or a scale-up that is under way last made progress.
	// +optional
	ProgressingSince *metav1.Time `json:"progressingSince,omitempty"`
	// Incident is the worst status of the incident that is open, if one is.
	// +optional
	Incident HealthStatus `json:"incident,omitempty"`
}

// ForceSync is a forced rediscovery.
type ForceSync struct {
	// JobID identifies the request.
	// +optional
	JobID string `json:"jobId,omitempty"`
	// Phase is how it stands.
	// +optional
	Phase SyncPhase `json:"phase,omitempty"`
	// RequestedAt is when it was asked for.
	// +optional
	RequestedAt *metav1.Time `json:"requestedAt,omitempty"`
	// StartedAt is when it began.
	// +optional
	StartedAt *metav1.Time `json:"startedAt,omitempty"`
	// CompletedAt is when it ended.
	// +optional
	CompletedAt *metav1.Time `json:"completedAt,omitempty"`
	// RequestedBy is who asked.
	// +optional
	RequestedBy string `json:"requestedBy,omitempty"`
	// Reason is why they asked.
	// +optional
	Reason string `json:"reason,omitempty"`
	// Error is why it failed.
	// +optional
	Error string `json:"error,omitempty"`
}
