package marks

const (
	// A Kustomization skips an object whose ReconcileAnnotation is Disabled.
	ReconcileAnnotation = "kustomize.toolkit.fluxcd.io/reconcile"
	Disabled            = "disabled"
	// heldAnnotation tells our ReconcileAnnotation from one that a person set.
	heldAnnotation = "telark.io/held"
)

// Pauses reports whether an annotation is one that Mark, or a person to the same end, sets.
func Pauses(annotation string) bool {
	return annotation == ReconcileAnnotation || annotation == heldAnnotation
}

// Mark adds the annotations that have a Kustomization skip an object, unless a person has already.
func Mark(annotations map[string]string) {
	if annotations[ReconcileAnnotation] != Disabled {
		annotations[ReconcileAnnotation], annotations[heldAnnotation] = Disabled, "true"
	}
}

// Unmark removes what Mark added, and reports whether it had.
func Unmark(annotations map[string]string) bool {
	_, marked := annotations[heldAnnotation]
	if delete(annotations, heldAnnotation); marked && annotations[ReconcileAnnotation] == Disabled {
		delete(annotations, ReconcileAnnotation)
	}
	return marked
}
