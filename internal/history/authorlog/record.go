// Package authorlog records the author of each write that the observer saw. It stores the records in a limited
// set of ConfigMaps, called the ledger.
// It is best-effort: a write that no observer saw has no record, and the oldest records are dropped.
package authorlog

import (
	"cmp"
	"time"

	"github.com/telark/apiserver/internal/platform/safetext"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

const (
	// Label marks the ledger's ConfigMaps, which are called segments.
	Label = "telark.io/ledger"

	// recordsKey names the format too: one Record in JSON on each line.
	recordsKey      = "records.v1.jsonl"
	maxSegments     = 64
	maxSegmentBytes = 64 << 10

	// maxName is longer than the name of any service account, and than any stored object's namespace/Kind/name.
	maxName  = 768
	maxPlans = 100
)

// Record is one attempt to write an object. The observer runs before validation, so the attempt
// may have failed. Discovery uses a record only if the stored object matches it.
type Record struct {
	Time time.Time `json:"time"`
	User string    `json:"user"`
	// Object is made by KeyOf.
	Object string `json:"object"`
	// Signature is that of the object as written, unless only its replicas changed.
	Signature string `json:"signature,omitempty"`
	// Digest is that of the object as written, if it is not the same as Signature.
	Digest string `json:"digest,omitempty"`
	// Trace is the inventory.Trace's time of the object as written, if the write moved it.
	Trace int64 `json:"trace,omitempty"`
	// Previous is the signature that the write replaced.
	Previous string `json:"previous,omitempty"`
	// Fields has a key for each field that an update changed, unless there were many.
	Fields []string `json:"fields,omitempty"`
	// Replicas is set if the write changed them.
	Replicas *int32 `json:"replicas,omitempty"`
	Deleted  bool   `json:"deleted,omitempty"`
	// Plans names the active plans that forbid the write, and Refused is whether one enforces that.
	Plans   []string `json:"plans,omitempty"`
	Refused bool     `json:"refused,omitempty"`
	// Passes has the plans that let it through on purpose. Those are not among Plans.
	Passes []v1alpha1.Pass `json:"passes,omitempty"`
	// Late makes the record a notice, with no other field but Time and Object: the observer was still
	// evaluating the write this long after it, and its record is to come.
	Late time.Duration `json:"late,omitempty"`
}

// Generated ends the key of an object whose name kube-apiserver has yet to generate.
const Generated = "*"

// KeyOf returns namespace/Kind/name. Without a name it has the prefix for one, and Generated.
func KeyOf(namespace, kind, name, generateName string) string {
	return v1alpha1.ResourceRef{Namespace: namespace, Kind: kind, Name: cmp.Or(name, generateName+Generated)}.String()
}

// bounded returns a record that is small enough for a segment. Nothing has validated its names yet.
func (r Record) bounded() Record {
	r.User = safetext.ClipName(r.User, maxName)
	r.Object = safetext.ClipName(r.Object, maxName)
	r.Plans, r.Passes = r.Plans[:min(len(r.Plans), maxPlans)], r.Passes[:min(len(r.Passes), maxPlans)]
	return r
}
