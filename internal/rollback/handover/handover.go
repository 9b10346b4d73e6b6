// Package handover decides how a restored object goes back to the tool that deploys it. Server-side apply removes, and
// may change, only the fields that its manager owns. Client-side apply removes only those that an annotation lists.
package handover

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/telark/apiserver/internal/inventory"
)

// FieldManager makes a rollback's writes. Its name starts with "kubectl" because Flux takes over the fields of such
// managers, and then removes those that Git does not have.
const FieldManager = "kubectl-telark"

// Restored is an object that FieldManager has written.
type Restored struct {
	// Object is as the cluster has it now, with its managedFields.
	Object  *unstructured.Unstructured
	Created bool
	// Before is the object's managedFields before the write.
	Before []metav1.ManagedFieldsEntry
	// Stored is the snapshot's manifest, and Target the one that was written.
	Stored, Target *unstructured.Unstructured
	// Writers are from the snapshot. Older snapshots have none.
	Writers    []inventory.Writer
	Autoscaled bool
}

// A Handover is the bookkeeping that a restored object should have.
type Handover struct {
	ManagedFields []metav1.ManagedFieldsEntry
	// LastApplied is the annotation of client-side apply, or "" to leave that as it is. Manager must write it.
	LastApplied, Manager string
	// Shortfall is ErrUnknownTool, ErrNoRoom or nil. The rest is valid either way.
	Shortfall error
}

// Decide gives the fields back to those who owned them at the time of the snapshot, and the rest to the deployer.
func Decide(r Restored) (Handover, error) {
	stored := entriesOf(r.Writers)
	t := transfer{Restored: r, then: ownersOf(stored), before: ownersOf(r.Before), after: ownersOf(r.Object.GetManagedFields())}
	t.then.takeOwn()
	t.before.takeOwn()
	t.changed = t.after.takeOwn()
	t.chooseHeir()

	next := t.owners(stored)
	entries, err := next.encode(r.Object.GetAPIVersion(), slices.Concat(r.Object.GetManagedFields(), r.Before, stored))
	if err != nil {
		return Handover{}, err
	}
	h := Handover{ManagedFields: entries, Manager: t.annotator().name}
	if h.LastApplied, h.Shortfall = t.lastApplied(next); h.Shortfall == nil && t.guessed && r.Created && t.heir.tool == nil {
		h.Shortfall = ErrUnknownTool
	}
	return h, nil
}
