// Package helmrecord makes Helm's record of a release describe what a rollback restored. Helm compares an upgrade with
// that record to find the objects to delete and, unless it applies server-side, the fields to remove.
package helmrecord

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/internal/rollback/handover"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// A Release has at least one revision.
type Release struct {
	Revisions []Revision
	Load      func(number int) (*Record, error)
}

// A Rollback says what became of a release's objects.
type Rollback struct {
	ID string
	// TakenAt is the time of the snapshot.
	TakenAt, Now time.Time
	// Objects are those that now match the snapshot.
	Objects []Object
	// Left and Deleted list the objects that are not in the snapshot.
	Left, Deleted []v1alpha1.ResourceRef
}

// Object is a live object, with its managedFields.
type Object struct {
	*unstructured.Unstructured
	Outcome    v1alpha1.RestoreOutcome
	Autoscaled bool
	// AdmittedFrom, if set, reports whether mutating webhooks make the object's spec of a manifest's.
	AdmittedFrom func(manifest *unstructured.Unstructured) bool
}

func (o Object) ref() v1alpha1.ResourceRef { return inventory.RefOf(o.Unstructured) }
func (o Object) written() bool             { return o.Outcome != v1alpha1.OutcomeUnchanged }

// Revised is a new revision. Helm never needs an old one changed, but for its status.
type Revised struct {
	Record *Record
	// Labels is nil if an earlier attempt has stored the record already.
	Labels map[string]string
	// Restored reports whether the chart and the values went back too.
	Restored bool
}

// A source is a revision that has been read.
type source struct {
	record   *Record
	manifest manifest
}

func (r Release) read(revision Revision) (s source, err error) {
	if s.record, err = r.Load(revision.Number); err == nil {
		s.manifest, err = parseManifest(s.record)
	}
	return s, err
}

// Revise returns the revision to add, or nil if the record needs none.
func (r Release) Revise(rollback Rollback) (*Revised, error) {
	revision, err := baseline(r.Revisions)
	if err != nil {
		return nil, err
	}
	current, err := r.read(revision)
	if err != nil {
		return nil, err
	}
	if description, _ := current.record.Info["description"].(string); strings.Contains(description, rollback.ID) {
		return &Revised{Record: current.record, Restored: strings.HasPrefix(description, "Rollback to")}, nil
	}
	origin, err := r.origin(rollback)
	if err != nil {
		return nil, err
	}
	if !rollback.concerns(current, origin) {
		return nil, nil
	}
	failedSince := revision.Number != r.Revisions[0].Number
	if !failedSince && origin.record == nil && revision.Created.Before(rollback.TakenAt) { // Helm has deployed nothing since the snapshot.
		return nil, nil
	}
	restored, err := rollback.restore(current, origin)
	if err == nil {
		restored, err = r.withOrphans(restored, revision, rollback.Left)
	}
	if err != nil || !failedSince && restored.String() == current.manifest.String() {
		return nil, err
	}

	revised := &Revised{Labels: labelsAfter(r.Revisions[0], rollback.Now), Restored: rollback.isWhole(restored, origin)}
	next, description := *current.record, fmt.Sprintf("Objects restored by Telark (%s); values of %d", rollback.ID, revision.Number)
	if revised.Restored {
		next, description = *origin.record, fmt.Sprintf("Rollback to %d by Telark (%s)", origin.record.Version, rollback.ID)
	}
	next.Version, next.Manifest, next.Info = r.Revisions[0].Number+1, restored.String(), maps.Clone(next.Info)
	next.Info["status"], next.Info["description"], next.Info["last_deployed"] = Deployed, description, rollback.Now.Format(time.RFC3339Nano)
	revised.Record = &next
	return revised, nil
}

// concerns is false if only an annotation, which anyone can write, ties the objects to a release in another namespace.
func (rollback Rollback) concerns(current, origin source) bool {
	refs := slices.Clone(rollback.Deleted)
	for _, o := range rollback.Objects {
		refs = append(refs, o.ref())
	}
	return slices.ContainsFunc(refs, func(ref v1alpha1.ResourceRef) bool {
		return ref.Namespace == current.record.Namespace || current.manifest.index(ref) >= 0 || origin.manifest.index(ref) >= 0
	})
}

// restore changes only the documents of the snapshot's objects. The others still describe what is live.
func (rollback Rollback) restore(current, origin source) (manifest, error) {
	restored := slices.DeleteFunc(slices.Clone(current.manifest), rollback.deleted)
	for _, o := range rollback.Objects {
		earlier, listed := current.manifest.find(o.ref())
		original, known := origin.manifest.find(o.ref())
		if known {
			_, known = agreement(original, o)
		}
		// An annotation alone does not make an object part of a release, and Helm deletes what leaves its manifest.
		returned := o.Outcome == v1alpha1.OutcomeCreated && (known || origin.record == nil && o.GetNamespace() == current.record.Namespace)
		switch {
		case !listed && !returned:
		case known:
			restored = restored.with(original)
		case o.written():
			file := handover.Describe(o.Unstructured, earlier.content, o.Autoscaled)
			text, err := yaml.Marshal(file.Object)
			if err != nil {
				return nil, err
			}
			restored = restored.with(document{o.ref(), string(text), file.Object})
		}
	}
	return restored, nil
}

// withOrphans adds the objects that upgrades created before they failed. Helm compares only with the deployed
// revision, so it would never delete them. A claim stays an orphan, and keeps its data.
func (r Release) withOrphans(m manifest, deployed Revision, left []v1alpha1.ResourceRef) (manifest, error) {
	for _, revision := range r.Revisions[:min(len(r.Revisions), maxSearched)] {
		if revision.Number <= deployed.Number {
			break
		}
		attempt, err := r.read(revision)
		if err != nil {
			return nil, err
		}
		for _, d := range attempt.manifest {
			if slices.Contains(left, d.ref) && d.ref.Kind != inventory.Claim && m.index(d.ref) < 0 {
				m = m.with(d)
			}
		}
	}
	return m, nil
}

func (rollback Rollback) deleted(d document) bool { return slices.Contains(rollback.Deleted, d.ref) }

// isWhole reports whether the release is back at its origin. If not, an upgrade that reused the origin's values
// would undo what the rollback left alone: another application, a rotated Secret, or a new claim.
func (rollback Rollback) isWhole(restored manifest, origin source) bool {
	differs := func(d document) bool {
		return !origin.manifest.has(d) && (!slices.Contains(rollback.Left, d.ref) || d.ref.Kind == inventory.Claim)
	}
	missing := func(d document) bool { return !restored.has(d) }
	return origin.record != nil && !slices.ContainsFunc(restored, differs) && !slices.ContainsFunc(origin.manifest, missing)
}
