package marks

const (
	// A Kustomization skips an object whose ReconcileAnnotation is Disabled.
	ReconcileAnnotation = "kustomize.toolkit.fluxcd.io/reconcile"
	Disabled            = "disabled"
	// heldAnnotation shows that Telark set ReconcileAnnotation, and not a person.
	heldAnnotation = "telark.io/held"
)

// Pauses reports whether an annotation is one of those that Mark sets. A person may also have set it.
func Pauses(annotation string) bool {
	return annotation == ReconcileAnnotation || annotation == heldAnnotation
}

// Mark adds the annotations that make a Kustomization skip an object.
// It does nothing if reconciling is already disabled.
func Mark(annotations map[string]string) {
	if annotations[ReconcileAnnotation] != Disabled {
		annotations[ReconcileAnnotation], annotations[heldAnnotation] = Disabled, "true"
	}
}

// Unmark removes the annotations that Mark added, and reports whether there were any.
func Unmark(annotations map[string]string) bool {
	_, marked := annotations[heldAnnotation]
	if delete(annotations, heldAnnotation); marked && annotations[ReconcileAnnotation] == Disabled {
		delete(annotations, ReconcileAnnotation)
	}
	return marked
}
