package v1alpha1

// ResourceRef names one namespaced object.
type ResourceRef struct {
	// Namespace is the object's namespace.
	// +required
	// +kubebuilder:validation:MaxLength=63
	Namespace string `json:"namespace,omitempty"`
	// Kind is spelt as in a manifest, such as ConfigMap.
	// +required
	// +kubebuilder:validation:MaxLength=63
	Kind string `json:"kind,omitempty"`
	// Name is the object's name.
	// +required
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name,omitempty"`
}

// String returns the reference as namespace/Kind/name.
func (r ResourceRef) String() string { return r.Namespace + "/" + r.Kind + "/" + r.Name }

// Severity is how important a plan is, or how serious a change is.
//
// +enum
// +kubebuilder:validation:Enum=low;medium;high;critical
type Severity string

// The values of Severity.
const (
	SeverityLow      Severity = "low"
	SeverityMedium   Severity = "medium"
	SeverityHigh     Severity = "high"
	SeverityCritical Severity = "critical"
)

// Origin says whether an item is built into Telark or defined by a user.
//
// +enum
// +kubebuilder:validation:Enum=built-in;custom
type Origin string

// The values of Origin.
const (
	OriginBuiltIn Origin = "built-in"
	OriginCustom  Origin = "custom"
)

// Audit says who created an object and who last changed it.
type Audit struct {
	// CreationDate is when the object was created. The server sets it.
	// +optional
	CreationDate string `json:"creationDate,omitempty"`
	// LastUpdateDate is when the spec last changed. The server sets it.
	// +optional
	LastUpdateDate string `json:"lastUpdateDate,omitempty"`
	// CreatedBy is who created the object. The server sets it.
	// +optional
	CreatedBy string `json:"createdBy,omitempty"`
	// LastUpdatedBy is who last changed the spec. The server sets it.
	// +optional
	LastUpdatedBy string `json:"lastUpdatedBy,omitempty"`
}
