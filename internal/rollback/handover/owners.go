package handover

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/telark/apiserver/internal/inventory"
)

// A manager is a field manager. Kubernetes tells apart two of one name that write in different ways.
type manager struct {
	name        string
	operation   metav1.ManagedFieldsOperationType
	subresource string
}

func applier(name string) manager {
	return manager{name: name, operation: metav1.ManagedFieldsOperationApply}
}

func updater(name string) manager {
	return manager{name: name, operation: metav1.ManagedFieldsOperationUpdate}
}

func managerOf(entry metav1.ManagedFieldsEntry) manager {
	return manager{entry.Manager, entry.Operation, entry.Subresource}
}

func (m manager) applies() bool { return m.operation == metav1.ManagedFieldsOperationApply }

// byHand is true for kubectl edit, patch, set and the like.
func (m manager) byHand() bool { return !m.applies() && strings.HasPrefix(m.name, "kubectl") }

// owners has the fields of each manager of an object.
type owners map[manager]*fieldpath.Set

func ownersOf(entries []metav1.ManagedFieldsEntry) owners {
	o := owners{}
	for _, entry := range entries {
		if entry.FieldsV1 != nil {
			o.add(managerOf(entry), inventory.NewFieldSet(entry.FieldsV1.GetRawBytes()).Paths())
		}
	}
	return o
}

func entriesOf(writers []inventory.Writer) []metav1.ManagedFieldsEntry {
	entries := make([]metav1.ManagedFieldsEntry, len(writers))
	for i, w := range writers {
		entries[i] = metav1.ManagedFieldsEntry{
			Manager: w.Manager, Operation: w.Operation, APIVersion: w.APIVersion, FieldsV1: metav1.NewFieldsV1(w.Fields.String()),
		}
	}
	return entries
}

func (o owners) of(m manager) *fieldpath.Set { return cmp.Or(o[m], fieldpath.NewSet()) }

func (o owners) add(m manager, fields *fieldpath.Set) {
	if !fields.Empty() {
		o[m] = o.of(m).Union(fields)
	}
}

// takeOwn removes the entries that rollbacks have left, and returns their fields.
func (o owners) takeOwn() *fieldpath.Set {
	fields := o.of(updater(FieldManager)).Union(o.of(applier(FieldManager)))
	delete(o, updater(FieldManager))
	delete(o, applier(FieldManager))
	return fields
}

// union returns the fields of the managers that count.
func (o owners) union(counts func(manager) bool) *fieldpath.Set {
	fields := fieldpath.NewSet()
	for m, owned := range o {
		if counts(m) {
			fields = fields.Union(owned)
		}
	}
	return fields
}

func ofObject(m manager) bool { return m.subresource == "" }

// largest returns the manager with the most fields among those that count, or the zero manager.
func (o owners) largest(counts func(manager) bool) (found manager) {
	for _, m := range o.sorted() {
		if ofObject(m) && counts(m) && o[m].Size() > o.of(found).Size() {
			found = m
		}
	}
	return found
}

func (o owners) sorted() []manager {
	return slices.SortedFunc(maps.Keys(o), func(a, b manager) int {
		return cmp.Or(cmp.Compare(a.operation, b.operation), cmp.Compare(a.name, b.name), cmp.Compare(a.subresource, b.subresource))
	})
}

// encode returns managedFields. Each entry takes its version and its time from the first known entry of its manager.
func (o owners) encode(apiVersion string, known []metav1.ManagedFieldsEntry) ([]metav1.ManagedFieldsEntry, error) {
	var entries []metav1.ManagedFieldsEntry
	for _, m := range o.sorted() {
		raw, err := o[m].ToJSON()
		if err != nil {
			return nil, err
		}
		entry := entryOf(m, known)
		entries = append(entries, metav1.ManagedFieldsEntry{
			Manager: m.name, Operation: m.operation, Subresource: m.subresource, Time: entry.Time,
			APIVersion: cmp.Or(entry.APIVersion, apiVersion), FieldsType: "FieldsV1", FieldsV1: metav1.NewFieldsV1(string(raw)),
		})
	}
	return entries, nil
}

func entryOf(m manager, entries []metav1.ManagedFieldsEntry) metav1.ManagedFieldsEntry {
	for _, entry := range entries {
		if managerOf(entry) == m {
			return entry
		}
	}
	return metav1.ManagedFieldsEntry{}
}
