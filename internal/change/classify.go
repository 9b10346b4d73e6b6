// Package change turns the difference between two states of an application into an entry of its history.
package change

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// Unknown is the author of a change that the observer did not see.
const Unknown = "unknown"

// Author is who made a write. The zero Author is unknown.
type Author struct {
	User string
	// Earlier lists who else wrote the object in this generation.
	Earlier []string
	// Plans names the active plans that forbid the write.
	Plans []string
}

// Delta is what happened to one object.
type Delta struct {
	Ref v1alpha1.ResourceRef
	// Was is empty for an object that is new to the application.
	Was inventory.Fingerprint
	// Before is nil also where the earlier manifest could not be had; After only for an object that has gone.
	Before, After *inventory.Object
	// Left is true for an object that still exists, outside the application.
	Left bool
	// Author wrote the object, and Scaler its replicas.
	Author, Scaler Author
}

// Derived reports whether an operator writes the object, so that its change follows from another.
func (d Delta) Derived() bool {
	o := cmp.Or(d.After, d.Before)
	return o != nil && o.Owner != nil
}

// A finding is a field change with its meaning.
type finding struct {
	v1alpha1.FieldChange
	descriptor
	author  Author
	derived bool
}

// priority lists the classes so that the first to fire is the headline.
var priority = []v1alpha1.ChangeClass{
	v1alpha1.ClassIncident, v1alpha1.ClassRecovery, v1alpha1.ClassTopology, v1alpha1.ClassScaling,
	v1alpha1.ClassDeployment, v1alpha1.ClassResources, v1alpha1.ClassConfig, v1alpha1.ClassDrift,
}

var severities = []v1alpha1.Severity{high, medium, low}

// Initial returns the entry of an application that is seen for the first time.
func Initial(deltas []Delta) v1alpha1.ChangeLogEntry {
	author := ""
	for _, d := range deltas {
		if d.After.Kind.Custom && !d.Derived() {
			author = cmp.Or(d.Author.User, author)
		} else if d.After.Workload != nil {
			author = cmp.Or(author, d.Author.User)
		}
	}
	return v1alpha1.ChangeLogEntry{
		ChangeClass: v1alpha1.ClassInitial, Severity: low, ChangedBy: cmp.Or(author, Unknown),
		Summary: "Discovered with " + count(len(deltas), "object") + ".", Fingerprint: fingerprint(nil),
	}
}

// Classify returns the entry for changes to some of an application's objects, of which there are
// total, and to its health. There must be at least one change.
func Classify(deltas []Delta, total int, health Transition) v1alpha1.ChangeLogEntry {
	findings := health.findings()
	changed := 0
	for _, d := range deltas {
		for _, f := range d.findings() {
			f.derived = d.Derived()
			findings = append(findings, f)
		}
		if !d.Derived() {
			changed++
		}
	}
	changed -= excuseRepointing(findings, deltas)
	// Among equals a known author leads, since the entry bears the first one's name.
	slices.SortStableFunc(findings, func(a, b finding) int {
		return cmp.Or(
			slices.Index(priority, a.class)-slices.Index(priority, b.class),
			slices.Index(severities, a.severity)-slices.Index(severities, b.severity),
			min(len(b.author.User), 1)-min(len(a.author.User), 1))
	})

	headline := findings[0]
	entry := v1alpha1.ChangeLogEntry{
		ChangeClass: headline.class, Severity: headline.severity, ChangedBy: Unknown,
		IsIncident: health.Incident, IsRecovery: health.Recovery,
		Summary: summary(findings), Fingerprint: fingerprint(findings),
	}
	if changed >= 3 && 2*changed > total {
		entry.Severity = high
	}
	// Whoever changed a custom resource is the author of what its operator made of that.
	cause := slices.IndexFunc(findings, func(f finding) bool { return f.Object != "" && !f.derived })
	if i := slices.IndexFunc(findings, func(f finding) bool { return f.author.User != "" && (cause < 0 || !f.derived) }); i >= 0 {
		entry.ChangedBy = findings[i].author.User
	}
	if cause > 0 && headline.derived {
		entry.Summary = summary(slices.Concat(findings[cause:], findings[:cause]))
	}
	for _, f := range findings {
		entry.ContradictsPlans = append(entry.ContradictsPlans, f.author.Plans...)
		entry.AlsoChangedBy = append(append(entry.AlsoChangedBy, f.author.User), f.author.Earlier...)
		if by := cmp.Or(f.author.User, Unknown); by != entry.ChangedBy && f.Object != "" {
			f.ChangedBy = by
		}
		entry.Changes = append(entry.Changes, f.FieldChange)
	}
	entry.AlsoChangedBy = slices.DeleteFunc(entry.AlsoChangedBy, func(user string) bool { return user == "" || user == entry.ChangedBy })
	entry.AlsoChangedBy = slices.Compact(slices.Sorted(slices.Values(entry.AlsoChangedBy)))
	slices.Sort(entry.ContradictsPlans)
	entry.ContradictsPlans = slices.Compact(entry.ContradictsPlans)
	return entry
}

// excuseRepointing counts a ConfigMap or Secret that comes or goes with a changed reference as part
// of that change. Otherwise every such change would have the headline resources. It returns how many.
func excuseRepointing(findings []finding, deltas []Delta) (excused int) {
	i := slices.IndexFunc(findings, func(f finding) bool { return f.reference })
	if i < 0 {
		return 0
	}
	moved := map[string]bool{}
	for _, d := range deltas {
		moved[d.Ref.String()] = (d.Was == "" || d.Left) && (d.Ref.Kind == inventory.ConfigMap || d.Ref.Kind == inventory.Secret)
	}
	for j := range findings {
		if f := &findings[j]; moved[f.Object] {
			f.class, f.severity = v1alpha1.ClassConfig, low
			f.author.User = cmp.Or(f.author.User, findings[i].author.User)
			excused++
		}
	}
	return excused
}

func (d Delta) findings() []finding {
	subject := d.Ref.Kind + " " + d.Ref.Name
	whole := func(how v1alpha1.ChangeType, what string) []finding {
		meaning := descriptor{class: v1alpha1.ClassResources, severity: medium}
		if kind, _ := inventory.KindNamed(d.Ref.Kind); kind.Workload {
			meaning = descriptor{class: v1alpha1.ClassTopology, severity: high}
		}
		change := v1alpha1.FieldChange{Object: d.Ref.String(), Field: "resources", ChangeType: how, Description: subject + " " + what}
		return []finding{{FieldChange: change, descriptor: meaning, author: d.Author}}
	}
	switch {
	case d.Was == "":
		return whole(v1alpha1.ChangeAdded, "was added")
	case d.Left:
		return whole(v1alpha1.ChangeRemoved, "is no longer part of the application")
	case d.After == nil:
		return whole(v1alpha1.ChangeRemoved, "was deleted")
	}
	var findings []finding
	for _, difference := range d.differences() {
		findings = append(findings, d.describe(difference, subject))
	}
	return findings
}

// somewhere is the path of a change whose details went with the earlier manifest.
const somewhere = "a field"

func (d Delta) differences() []Difference {
	var differences []Difference
	wasDigest, wasReplicas := d.Was.Split()
	digest, replicas := d.After.Fingerprint().Split()
	if wasDigest != digest && d.Before != nil {
		// An autoscaler moves the replicas without a snapshot, so only the fingerprint knows them.
		differences = slices.DeleteFunc(Diff(d.Ref.Kind, d.Before.Content().Object, d.After.Content().Object),
			func(found Difference) bool { return found.Path == "spec.replicas" && !d.After.Kind.Custom })
	}
	if wasDigest != digest && len(differences) == 0 {
		differences = []Difference{{Path: somewhere, Before: "", After: ""}}
	}
	if wasReplicas != replicas {
		differences = append(differences, Difference{"spec.replicas", wasReplicas, replicas})
	}
	return differences
}

func (d Delta) describe(difference Difference, subject string) finding {
	meaning, ok := named(d.Ref.Kind, difference.Path)
	if !ok {
		meaning = unnamed(d.Ref.Kind, difference.Path, len(d.Author.Plans) > 0)
	}
	if difference.Path == somewhere && d.After.HoldsValues() {
		meaning.class, meaning.severity = v1alpha1.ClassConfig, low
	}
	f := finding{FieldChange: v1alpha1.FieldChange{Object: d.Ref.String(), Field: difference.Path, ChangeType: v1alpha1.ChangeUpdated}, descriptor: meaning, author: d.Author}
	if meaning.class == v1alpha1.ClassScaling && !d.After.Kind.Custom {
		f.author = d.Scaler
	}
	if meaning.public {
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

func summary(findings []finding) string {
	if len(findings) == 1 {
		return findings[0].Description + "."
	}
	return findings[0].Description + ", and " + count(len(findings)-1, "more change") + "."
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// fingerprint is only of what the entry shows, so it gives away no value.
func fingerprint(findings []finding) string {
	var lines []string
	for _, f := range findings {
		lines = append(lines, fmt.Sprintf("%q %q %q %q %q", f.Object, f.Field, f.ChangeType, f.OldValue, f.NewValue))
	}
	slices.Sort(lines)
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(lines, "\n"))))[:16]
}
