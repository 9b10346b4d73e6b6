package handover

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/telark/apiserver/internal/inventory"
)

// The ways in which a handover falls short.
var (
	ErrUnknownTool = errors.New("the snapshot does not say which tool applied it, so it went to kubectl; " +
		"a server-side apply with another field manager needs --force-conflicts once, and removes no restored field")
	ErrNoRoom = errors.New("its annotations have no room for the last applied configuration, so kubectl apply removes no restored field; " +
		"deploy it once with kubectl replace")
)

// annotator returns the manager that should own the annotation.
// When kubectl moves to server-side apply, it takes over the fields of that manager.
func (t *transfer) annotator() manager {
	if t.heir.exists() && t.heir.manager == t.before.clientSideApplier() {
		return t.heir.manager
	}
	return cmp.Or(t.then.clientSideApplier(), t.before.clientSideApplier(), clientSideKubectl)
}

func (t *transfer) needsLastApplied(annotated bool) bool {
	if t.guessed && t.Created {
		return t.heir.tool == nil || t.heir.name == argoCD.usualManager
	}
	// The annotation of someone else's apply describes their file, which may be a small part of the object.
	isHeirs := t.heir.manager == t.annotator() || t.heir.manager == serverSideKubectl
	return isHeirs && (annotated || t.then.union(ofObject).Has(lastApplied))
}

// lastApplied returns an annotation that lists what the last apply listed and what the rollback restored for it.
func (t *transfer) lastApplied(next owners) (string, error) {
	annotations := map[string]string{}
	maps.Copy(annotations, t.Object.GetAnnotations())
	var previous map[string]any
	_ = json.Unmarshal([]byte(annotations[corev1.LastAppliedConfigAnnotation]), &previous) // One that does not parse lists nothing.
	if !t.needsLastApplied(previous != nil) {
		return "", nil
	}
	// An apply owns only what it changed, so the rest of its file may belong to the command that created the object.
	listed := next.of(t.heir.manager).Union(next.of(clientSideKubectl)).Union(next.of(updater("kubectl-create")))
	if previous != nil { // Add only what has come back to the deployer. It owns the defaults too.
		listed = listed.Intersection(t.changed.Union(next.of(t.heir.manager).Difference(t.after.of(t.heir.manager))))
	}
	file := describe(t.Object, previous, listed, t.Autoscaled)

	fits := func() bool {
		encoded, _ := json.Marshal(file.Object) // It was decoded from JSON.
		annotations[corev1.LastAppliedConfigAnnotation] = string(encoded) + "\n"
		return validation.ValidateAnnotationsSize(annotations) == nil
	}
	// A Secret's values go into an annotation only if they are known to have been in it.
	if t.guessed && t.Object.GetKind() == inventory.Secret || !fits() {
		blankValues(file)
	}
	if !fits() {
		return "", ErrNoRoom
	}
	return annotations[corev1.LastAppliedConfigAnnotation], nil
}

// blankValues keeps only the keys, which are all that kubectl needs to know what to remove.
func blankValues(file *unstructured.Unstructured) {
	if file.GetKind() == inventory.Secret || file.GetKind() == inventory.ConfigMap {
		delete(file.Object, "stringData")
		inventory.MapValues(file, func(string) string { return "" })
	}
}
