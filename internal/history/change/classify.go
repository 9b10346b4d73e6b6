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

// Delta is what happened to one object.
type Delta struct {
	Ref v1alpha1.ResourceRef
	// Was is the object's previous fingerprint. It is empty for an object that is new to the application.
	Was inventory.Fingerprint
	// Before is nil for a new object, or if the earlier manifest is not available.
	// After is nil only for an object that is gone.
	Before, After *inventory.Object
	// Left is true for an object that still exists, but is no longer part of the application.
	Left bool
	// Churn is true for a difference that nobody would call a change. It makes no entry and no snapshot.
	Churn bool
	// Adopted is true where only Telark's view of the object is new. It makes no entry, but the snapshot is taken again.
	Adopted bool
	// Author is who wrote the object. Scaler is who changed its replicas.
	Author, Scaler Author
}

// Attributed reports whether anyone is known to have made the change.
func (d Delta) Attributed() bool { return d.Author.User != "" || d.Scaler.User != "" }

// FullyAttributed reports whether every write behind the change has a known author.
func (d Delta) FullyAttributed() bool {
	if d.After == nil || d.Left {
		return d.Author.complete()
	}
	wasDigest, wasReplicas := d.Was.Split()
	digest, replicas := d.After.Fingerprint().Split()
	return (digest == wasDigest || d.Author.complete()) && (d.Was == "" || replicas == wasReplicas || d.Scaler.User != "")
}

// Derived reports whether an operator writes the object. Its change is then the result of another change.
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
	// follower is whether the field changed along with another.
	follower bool
}

// priority ranks the classes. An entry takes the first class that one of its findings has.
var priority = []v1alpha1.ChangeClass{
	v1alpha1.ClassIncident, v1alpha1.ClassRecovery, v1alpha1.ClassTopology, v1alpha1.ClassScaling,
	v1alpha1.ClassDeployment, v1alpha1.ClassResources, v1alpha1.ClassConfig, v1alpha1.ClassDrift,
}

var severities = []v1alpha1.Severity{high, medium, low}

// Initial returns the entry of an application that is seen for the first time.
func Initial(deltas []Delta) v1alpha1.ChangeLogEntry {
	var (
		creator            string
		authors, deployers []Author
	)
	for _, d := range deltas {
		authors = append(authors, d.Author)
		isOwner := d.After.Kind.Custom && !d.Derived()
		if isOwner {
			creator = cmp.Or(d.Author.ofCreation().User, creator)
		} else if d.After.Workload != nil {
			creator = cmp.Or(creator, d.Author.ofCreation().User)
		}
		if isOwner || d.After.Workload != nil && !d.Derived() {
			deployers = append(deployers, d.Author)
		}
	}
	entry := v1alpha1.ChangeLogEntry{
		ChangeClass: v1alpha1.ClassInitial, Severity: low, ChangedBy: cmp.Or(creator, Unknown), AlsoChangedBy: usersBesides(creator, deployers...),
		Summary: "Discovered with " + count(len(deltas), "object") + ".", Fingerprint: fingerprint(nil),
	}
	noteForbidden(&entry, authors)
	return entry
}

// Classify returns the history entry for changes to an application's objects and health.
// Total is the number of objects in the application. There must be at least one change.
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
	// If class and severity are equal, sort a finding with a known author first.
	// The entry takes its author from the first.
	slices.SortStableFunc(findings, func(a, b finding) int {
		return cmp.Or(
			slices.Index(priority, a.class)-slices.Index(priority, b.class),
			slices.Index(severities, a.severity)-slices.Index(severities, b.severity),
			trueFirst(a.author.User != "", b.author.User != ""),
			trueFirst(!a.follower, !b.follower),
			trueFirst(ChangesImage(a.FieldChange), ChangesImage(b.FieldChange)))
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
	// If someone changed a custom resource, they are also the author of the changes that its operator then made.
	cause := slices.IndexFunc(findings, func(f finding) bool { return f.Object != "" && !f.derived })
	if i := slices.IndexFunc(findings, func(f finding) bool { return f.author.User != "" && (cause < 0 || !f.derived) }); i >= 0 {
		entry.ChangedBy = findings[i].author.User
	}
	if cause > 0 && headline.derived {
		entry.Summary = summary(slices.Concat(findings[cause:], findings[:cause]))
	}
	var authors []Author
	for _, f := range findings {
		authors = append(authors, f.author)
		if by := cmp.Or(f.author.User, Unknown); by != entry.ChangedBy && f.Object != "" {
			f.ChangedBy = by
		}
		entry.Changes = append(entry.Changes, f.FieldChange)
	}
	entry.AlsoChangedBy = usersBesides(entry.ChangedBy, authors...)
	noteForbidden(&entry, authors)
	return entry
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	default:
		return 1
	}
}

// excuseRepointing handles a workload that switches to another ConfigMap or Secret.
// It classifies the added or removed object as a config change. Otherwise the entry would get the class "resources".
// It returns how many findings it reclassified.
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

func summary(findings []finding) string {
	text, more := findings[0].Description, len(findings)-1
	// Whatever decides the class, someone on call looks for the image.
	if i := slices.IndexFunc(findings, func(f finding) bool { return ChangesImage(f.FieldChange) && !f.derived }); i > 0 {
		text, more = text+"; "+findings[i].Description, more-1
	}
	if more == 0 {
		return text + "."
	}
	return text + ", and " + count(more, "more change") + "."
}

// ChangesImage reports whether a field is the image of a container that was there before.
func ChangesImage(c v1alpha1.FieldChange) bool {
	return c.ChangeType == v1alpha1.ChangeUpdated && strings.HasSuffix(c.Field, "].image")
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// fingerprint hashes only what the entry shows, so it cannot leak a confidential value.
func fingerprint(findings []finding) string {
	var lines []string
	for _, f := range findings {
		lines = append(lines, fmt.Sprintf("%q %q %q %q %q", f.Object, f.Field, f.ChangeType, f.OldValue, f.NewValue))
	}
	slices.Sort(lines)
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(lines, "\n"))))[:16]
}
