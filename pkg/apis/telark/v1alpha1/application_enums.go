package v1alpha1

// HealthStatus sums up an application's ready and desired replicas.
//
// +enum
// +kubebuilder:validation:Enum=healthy;degraded;down;unknown
type HealthStatus string

// The values of HealthStatus.
const (
	HealthHealthy  HealthStatus = "healthy"
	HealthDegraded HealthStatus = "degraded"
	HealthDown     HealthStatus = "down"
	HealthUnknown  HealthStatus = "unknown"
)

// ChangeClass is the main category of a change. The value rollback is valid, but Telark never sets it.
//
// +enum
// +kubebuilder:validation:Enum=initial;topology;deployment;scaling;config;resources;drift;incident;recovery;rollback
type ChangeClass string

// The values of ChangeClass.
const (
	ClassInitial    ChangeClass = "initial"
	ClassTopology   ChangeClass = "topology"
	ClassDeployment ChangeClass = "deployment"
	ClassScaling    ChangeClass = "scaling"
	ClassConfig     ChangeClass = "config"
	ClassResources  ChangeClass = "resources"
	ClassDrift      ChangeClass = "drift"
	ClassIncident   ChangeClass = "incident"
	ClassRecovery   ChangeClass = "recovery"
	ClassRollback   ChangeClass = "rollback"
)

// ChangeType is what happened to a field.
//
// +enum
// +kubebuilder:validation:Enum=added;removed;updated;rollback
type ChangeType string

// The values of ChangeType.
const (
	ChangeAdded    ChangeType = "added"
	ChangeRemoved  ChangeType = "removed"
	ChangeUpdated  ChangeType = "updated"
	ChangeRollback ChangeType = "rollback"
)

// RollbackStatus is the state of a rollback.
//
// +enum
// +kubebuilder:validation:Enum=pending;in_progress;success;failed;aborted
type RollbackStatus string

// The values of RollbackStatus.
const (
	RollbackPending    RollbackStatus = "pending"
	RollbackInProgress RollbackStatus = "in_progress"
	RollbackSuccess    RollbackStatus = "success"
	RollbackFailed     RollbackStatus = "failed"
	RollbackAborted    RollbackStatus = "aborted"
)

// SyncPhase is the state of a forced rediscovery.
//
// +enum
// +kubebuilder:validation:Enum=queued;running;completed;failed
type SyncPhase string

// The values of SyncPhase.
const (
	SyncQueued    SyncPhase = "queued"
	SyncRunning   SyncPhase = "running"
	SyncCompleted SyncPhase = "completed"
	SyncFailed    SyncPhase = "failed"
)

// RestoreAction is what a rollback plans to do with an object.
// The actions leave and delete are for an object that is not in the snapshot. Only a rollback that prunes deletes.
//
// +enum
// +kubebuilder:validation:Enum=create;update;delete;none;skip;leave
type RestoreAction string

// The values of RestoreAction.
const (
	ActionCreate RestoreAction = "create"
	ActionUpdate RestoreAction = "update"
	ActionDelete RestoreAction = "delete"
	ActionNone   RestoreAction = "none"
	ActionSkip   RestoreAction = "skip"
	ActionLeave  RestoreAction = "leave"
)

// RestoreOutcome is what a rollback did with an object.
//
// +enum
// +kubebuilder:validation:Enum=pending;created;updated;deleted;unchanged;skipped;left;failed
type RestoreOutcome string

// The values of RestoreOutcome.
const (
	OutcomePending   RestoreOutcome = "pending"
	OutcomeCreated   RestoreOutcome = "created"
	OutcomeUpdated   RestoreOutcome = "updated"
	OutcomeDeleted   RestoreOutcome = "deleted"
	OutcomeUnchanged RestoreOutcome = "unchanged"
	OutcomeSkipped   RestoreOutcome = "skipped"
	OutcomeLeft      RestoreOutcome = "left"
	OutcomeFailed    RestoreOutcome = "failed"
)
