package change

import (
	"slices"
	"strings"

	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

func (d Delta) findings() []finding {
	subject := d.Ref.Kind + " " + d.Ref.Name
	whole := func(how v1alpha1.ChangeType, what string) []finding {
		meaning := descriptor{class: v1alpha1.ClassResources, severity: medium}
		if kind, _ := inventory.KindNamed(d.Ref.Kind); kind.Workload {
			meaning = descriptor{class: v1alpha1.ClassTopology, severity: high}
		}
		change := v1alpha1.FieldChange{Object: d.Ref.String(), Field: WholeObject, ChangeType: how, Description: subject + " " + what}
		return []finding{{FieldChange: change, descriptor: meaning, author: d.Author}}
	}
	switch {
	case d.Was == "":
		if d.Author.Creator != "" {
			d.Author = d.Author.ofCreation()
			return whole(v1alpha1.ChangeAdded, "was added"+AlsoWrittenBy(usersBesides(d.Author.User, d.Author)))
		}
		return whole(v1alpha1.ChangeAdded, "was added")
	case d.Left:
		return whole(v1alpha1.ChangeRemoved, departure)
	case d.After == nil:
		return whole(v1alpha1.ChangeRemoved, "was deleted")
	}
	var findings []finding
	for _, difference := range d.differences() {
		findings = append(findings, d.describe(difference, subject))
	}
	followLeaders(d.Ref.Kind, findings)
	return findings
}

// These take the place of a path.
const (
	// WholeObject is the field of a change that adds or removes an object.
	WholeObject = "resources"
	// AnyField is a field that is unknown, because the earlier manifest is not available.
	AnyField = "a field"
)

const departure = "is no longer part of the application"

// Departs reports whether an object was removed from its application, and not deleted.
func Departs(c v1alpha1.FieldChange) bool { return strings.HasSuffix(c.Description, departure) }

func (d Delta) differences() []Difference {
	var differences []Difference
	wasDigest, wasReplicas := d.Was.Split()
	digest, replicas := d.After.Fingerprint().Split()
	if wasDigest != digest && d.Before != nil {
		// Take the previous replicas from the fingerprint.
		// Scaling by an autoscaler causes no snapshot, so the earlier manifest can have stale replicas.
		differences = slices.DeleteFunc(Diff(d.Ref.Kind, d.Before.Content().Object, d.After.Content().Object),
			func(found Difference) bool {
				return found.Path == "apiVersion" || found.Path == "spec.replicas" && !d.After.Kind.Custom
			})
	}
	if wasDigest != digest && len(differences) == 0 {
		differences = []Difference{{Path: AnyField, Before: "", After: ""}}
	}
	if wasReplicas != replicas {
		differences = append(differences, Difference{"spec.replicas", wasReplicas, replicas})
	}
	return differences
}

func (d Delta) describe(difference Difference, subject string) finding {
	meaning, ok := named(d.Ref.Kind, difference)
	if !ok {
		meaning = unnamed(d.Ref.Kind, difference.Path, d.Author.Forbidden())
	}
	if difference.Path == AnyField && d.After.HoldsValues() {
		meaning.class, meaning.severity = v1alpha1.ClassConfig, low
	}
	f := finding{
		FieldChange: v1alpha1.FieldChange{Object: d.Ref.String(), Field: difference.Path, ChangeType: v1alpha1.ChangeUpdated},
		descriptor:  meaning, author: d.Author.of(difference.Path),
	}
	if meaning.class == v1alpha1.ClassScaling && !d.After.Kind.Custom {
		f.author = d.Scaler
	}
	if meaning.shows(d.Ref.Kind, difference) {
		f.OldValue, f.NewValue = Text(difference.Before), Text(difference.After)
	}
	verb := "changed"
	switch {
	case difference.Before == nil:
		f.ChangeType, verb = v1alpha1.ChangeAdded, "added"
	case difference.After == nil:
		f.ChangeType, verb = v1alpha1.ChangeRemoved, "removed"
	case f.NewValue != "" && !strings.ContainsAny(f.NewValue, "{["):
		verb = "changed from " + f.OldValue + " to " + f.NewValue
	}
	f.Description = subject + ": " + meaning.noun + " " + verb
	return f
}
