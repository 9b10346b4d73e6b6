package v1alpha1

// TimeRange is a window that includes its start and excludes its end.
//
// +kubebuilder:validation:XValidation:rule="timestamp(self.startAt.substring(0, 10) + 'T' + self.startAt.substring(11, 16) + (self.startAt.charAt(16) == ':' ? self.startAt.substring(16) : ':00' + self.startAt.substring(16))) < timestamp(self.endAt.substring(0, 10) + 'T' + self.endAt.substring(11, 16) + (self.endAt.charAt(16) == ':' ? self.endAt.substring(16) : ':00' + self.endAt.substring(16)))",fieldPath=.endAt,message="must be after startAt"
type TimeRange struct {
	// StartAt is a time with Z or an offset, such as 2026-12-24T18:00+01:00. Seconds are optional.
	// +required
	// +kubebuilder:validation:MaxLength=35
	// +kubebuilder:validation:Pattern=`^\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)$`
	StartAt string `json:"startAt,omitempty"`
	// EndAt is a later time, written in the same way.
	// +required
	// +kubebuilder:validation:MaxLength=35
	// +kubebuilder:validation:Pattern=`^\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)$`
	EndAt string `json:"endAt,omitempty"`
}

// Recurrence is a set of windows that repeat. Windows that touch or overlap merge into one.
type Recurrence struct {
	// TimeZone is an IANA name, such as Europe/Berlin or UTC.
	// +required
	// +kubebuilder:validation:MaxLength=64
	TimeZone string `json:"timeZone,omitempty"`
	// Windows lists the schedules on which the freeze applies.
	// +listType=atomic
	// +required
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=20
	Windows []RecurringWindow `json:"windows,omitzero"`
}

// RecurringWindow opens on a schedule, and stays open for a duration.
type RecurringWindow struct {
	// Cron says when the window opens, in the five fields of a CronJob schedule.
	// For example, "0 16 * * FRI" is every Friday at 16:00.
	// +required
	// +kubebuilder:validation:MaxLength=255
	Cron string `json:"cron,omitempty"`
	// Duration is how long the window stays open, in elapsed time, such as 64h or 1h30m.
	// +required
	// +kubebuilder:validation:MaxLength=32
	Duration string `json:"duration,omitempty"`
}
