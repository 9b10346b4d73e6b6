package v1alpha1

// Connections describes how objects outside an application can affect it. A plan for the application covers them too.
type Connections struct {
	// References lists the objects that the application refers to, but that are not part of it.
	// They may belong to another application, or not exist. The kind Release stands for a Helm release.
	// +optional
	// +listType=atomic
	References []ResourceRef `json:"references,omitempty"`
	// PodLabels has the labels in each workload's pod template.
	// +optional
	// +listType=atomic
	PodLabels []LabelSet `json:"podLabels,omitempty"`
	// ServiceSelectors has the selector of each Service.
	// +optional
	// +listType=atomic
	ServiceSelectors []LabelSet `json:"serviceSelectors,omitempty"`
}

// LabelSet is a set of labels in one namespace.
type LabelSet struct {
	// Namespace is where the labels apply.
	// +required
	Namespace string `json:"namespace"`
	// Labels maps each key to its value.
	// +optional
	Labels map[string]string `json:"labels,omitempty"`
}
