package handover

import (
	"reflect"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/telark/apiserver/internal/gitops/marks"
	"github.com/telark/apiserver/internal/inventory"
)

// A transfer has an object's owners at the time of the snapshot, and before and after the write.
type transfer struct {
	Restored
	then, before, after owners
	// changed has the fields that the rollback added or gave another value.
	changed *fieldpath.Set
	heir    deployer
	guessed bool
}

func (t *transfer) chooseHeir() {
	earlier, current := t.then.deployer(), t.before.deployer()
	switch {
	case current.succeeds(earlier, t.before):
		delete(t.then, earlier.manager)
		t.heir = current
	case t.Created && !earlier.applies() && (earlier.tool == helm || earlier.tool == helmRelease):
		// The release may have moved to server-side apply since. If it has not, Helm ignores who owns a field.
		t.heir = deployer{applier(earlier.name), earlier.tool}
		t.then.add(t.heir.manager, t.then.of(earlier.manager))
		delete(t.then, earlier.manager)
	case earlier.exists():
		t.heir = earlier
	case current.exists() || len(t.then) > 0:
		t.heir = current
	default:
		t.heir, t.guessed = guessDeployer(t.Object), true
	}
}

func (t *transfer) owners(stored []metav1.ManagedFieldsEntry) owners {
	present := t.after.union(ofObject).Union(t.changed)
	steered := t.steered(present)
	next := t.lastingClaims(present, steered)

	// What the deployer has taken since the snapshot stays with it, or it could not deploy the same release again.
	deploys := func(m manager) bool { return m == t.heir.manager || !t.heir.exists() && ofObject(m) && m.applies() }
	for m, fields := range t.before {
		if deploys(m) {
			next.add(m, fields.Intersection(present).Union(t.after.of(m)))
		}
	}
	taken := t.before.union(deploys).Union(steered)
	for m, fields := range t.then {
		if version := entryOf(m, stored).APIVersion; version == "" || version == t.Object.GetAPIVersion() {
			fields = fields.Intersection(present)
		}
		if m.byHand() && t.heir.applies() && t.heir.tool != kustomization {
			fields = fields.Difference(t.changed) // A field without an owner survives an apply, and causes no conflict.
		}
		next.add(m, fields.Difference(taken.Difference(t.before.of(m))))
	}

	next.add(t.heir.manager, t.inheritance())
	next.add(updater(FieldManager), t.remainder(next))
	return next
}

// lastingClaims returns the live owners of what the snapshot does not account for. Any other claim that was made since
// would cause a conflict, even one on a default, or on a map whose keys all belong to others.
func (t *transfer) lastingClaims(present, steered *fieldpath.Set) owners {
	values, accounted := present.Leaves(), fieldpath.NewSet()
	if len(t.then) > 0 {
		accounted = t.then.union(ofObject).Union(values).Difference(steered)
	}
	claims := owners{}
	for m, fields := range t.after {
		if ofObject(m) {
			fields = fields.Difference(accounted)
			fields = fields.Difference(fields.Leaves().Difference(values))
		}
		claims.add(m, fields)
	}
	return claims
}

// steered returns the fields that the snapshot lacks, or that the rollback left at another value. They keep their owners.
func (t *transfer) steered(present *fieldpath.Set) *fieldpath.Set {
	fields := fieldpath.NewSet()
	for path := range present.Leaves().Difference(t.changed).All() {
		if stored := valueAt(t.Stored.Object, path); stored == nil || !reflect.DeepEqual(stored, valueAt(t.Target.Object, path)) {
			fields.Insert(path.Copy())
		}
	}
	return fields
}

// inheritance returns the changed fields that nobody else has a claim to. Without the rollback they would be absent or
// the deployer's anyway, so its next deploy loses nothing by removing them.
func (t *transfer) inheritance() *fieldpath.Set {
	// On a new object, every default and allocation counts as changed.
	if !t.heir.exists() || t.Created && !t.guessed {
		return fieldpath.NewSet()
	}
	other := func(m manager) bool { return m != t.heir.manager }
	// A client-side tool also removes a field that it lists and that someone has edited.
	claims := func(m manager) bool { return other(m) && (t.heir.applies() || !m.byHand()) }
	fields := t.changed.Difference(t.before.union(other)).Difference(t.then.union(claims)).Difference(t.holdMarks())
	if t.Created {
		fields = fields.Difference(replicas)
	}
	if t.Created && t.Object.GetKind() == inventory.Claim {
		fields = fields.RecursiveDifference(spec) // Admission may have set its class, which cannot be removed.
	}
	return fields
}

// remainder returns the fields that stay with FieldManager.
func (t *transfer) remainder(next owners) *fieldpath.Set {
	owned := next.union(ofObject)
	// Kubernetes gives all of an object without owners to "before-first-apply", which conflicts with everyone.
	if owned.Empty() || t.heir.tool == kustomization && !t.Created {
		return t.changed.Difference(owned).Difference(replicas)
	}
	return t.holdMarks()
}

func (t *transfer) holdMarks() *fieldpath.Set {
	fields := fieldpath.NewSet()
	for key := range t.Object.GetAnnotations() {
		if marks.Pauses(key) {
			fields.Insert(fieldpath.MakePathOrDie("metadata", "annotations", key))
		}
	}
	return fields.Intersection(t.changed)
}

var (
	spec     = fieldpath.NewSet(fieldpath.MakePathOrDie("spec"))
	replicas = fieldpath.NewSet(fieldpath.MakePathOrDie("spec", "replicas"))
)
