package approval

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/internal/platform/username"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// editsAnnotation records who edited a plan. It is an annotation because a write of the spec cannot change the status,
// and a second write for the status could be lost. The API server hides it and never accepts it from a client.
const editsAnnotation = "internal.telark.io/edits"

type edits struct {
	// By and At describe the last material edit.
	By string      `json:"by"`
	At metav1.Time `json:"at"`
	// Editors maps each person's name to the last generation of the plan that they edited.
	Editors map[string]int64 `json:"editors"`
	// Authors keeps the editors whose edits were approved, once they leave Editors.
	Authors []string `json:"authors"`
	// OtherNames lists those names in Editors and Authors that nobody wrote under. They are only the writers' aliases.
	OtherNames []string `json:"otherNames,omitempty"`
}

func editsOf(plan *v1alpha1.ProtectionPlan) edits {
	var recorded edits
	if json.Unmarshal([]byte(plan.Annotations[editsAnnotation]), &recorded) == nil && recorded.Editors != nil {
		return recorded
	}
	// The plan was not written through Telark's API server.
	// Guess the editors from its stamps and its authors annotation.
	guessed := edits{By: plan.Spec.CreatedBy, At: plan.CreationTimestamp, Editors: map[string]int64{}}
	for _, name := range append(authorsOf(plan), plan.Spec.CreatedBy, plan.Spec.LastUpdatedBy) {
		if name != "" {
			guessed.Editors[name] = plan.Generation
		}
	}
	// Upstream's stamps are the names of Users, and everyone who is that User has its session's name among theirs.
	for _, name := range []string{plan.Spec.CreatedBy, plan.Spec.LastUpdatedBy} {
		if alias := username.SessionPrefix + name; name != "" && plan.UID != "" {
			guessed.Editors[alias], guessed.OtherNames = plan.Generation, append(guessed.OtherNames, alias)
		}
	}
	return guessed
}

// latestGeneration returns a generation that never decreases. Restoring a backup resets metadata.generation.
func latestGeneration(plan *v1alpha1.ProtectionPlan) int64 {
	return slices.Max(append(slices.Collect(maps.Values(editsOf(plan).Editors)),
		plan.Generation, plan.Status.Approval.ApprovedGeneration))
}

// RecordEdit annotates plan with the editors of the write that turns old into plan. For a new plan, old is empty. It
// records every current alias of each editor, so that removing an alias later does not let them approve their own edit.
func RecordEdit(plan, old *v1alpha1.ProtectionPlan, user string, now time.Time, aliases func(string) []string) {
	material := old.UID == "" || Digest(&plan.Spec) != Digest(&old.Spec)
	if !material && slices.Equal(authorsOf(plan), authorsOf(old)) {
		return
	}
	record, generation := editsOf(old), latestGeneration(old)+1
	record.Authors = append([]string{}, Authors(old)...)
	maps.DeleteFunc(record.Editors, func(_ string, edited int64) bool {
		return edited <= old.Status.Approval.ApprovedGeneration
	})
	editors := authorsOf(plan)
	if material {
		record.By, record.At, editors = user, metav1.NewTime(now), append(editors, user)
	}
	for _, editor := range editors {
		for _, name := range aliases(editor) {
			if _, listed := record.Editors[name]; !listed && !slices.Contains(record.Authors, name) {
				record.OtherNames = append(record.OtherNames, name)
			}
			record.Editors[name] = generation
		}
	}
	record.OtherNames = slices.DeleteFunc(record.OtherNames, func(name string) bool { return slices.Contains(editors, name) })
	encoded, _ := json.Marshal(record) // Plain data always encodes.
	metav1.SetMetaDataAnnotation(&plan.ObjectMeta, editsAnnotation, string(encoded))
}

// KeepEditors is for a saved plan that is about to replace a live one. Whoever could not decide on either, or lift it,
// cannot on the result. The live plan's edits and decisions keep their numbers.
func KeepEditors(saved, live *v1alpha1.ProtectionPlan) {
	record := editsOf(saved)
	record.Authors = slices.Compact(slices.Sorted(slices.Values(append(Authors(saved), Authors(live)...))))
	pending := latestGeneration(saved) + 1
	for _, name := range Editors(live) {
		record.Editors[name] = pending
	}
	encoded, _ := json.Marshal(record) // Plain data always encodes.
	metav1.SetMetaDataAnnotation(&saved.ObjectMeta, editsAnnotation, string(encoded))
	if edits := Edits(live); len(edits) > 0 {
		setEdits(saved, edits)
	}
	if len(live.Status.Decisions) > 0 {
		saved.Status.Decisions = live.Status.Decisions
	}
}

// Editors returns who created, materially edited or reactivated the plan since its last approval.
func Editors(plan *v1alpha1.ProtectionPlan) []string {
	editors := slices.Clone(plan.Status.Approval.ReactivatedBy)
	for name, generation := range editsOf(plan).Editors {
		if generation > plan.Status.Approval.ApprovedGeneration {
			editors = append(editors, name)
		}
	}
	slices.Sort(editors)
	return slices.Compact(editors)
}

// authorsOf returns the people that the plan's authors annotation names.
func authorsOf(plan *v1alpha1.ProtectionPlan) []string {
	var authors []string
	for name := range strings.SplitSeq(plan.Annotations[v1alpha1.AuthorsAnnotation], ",") {
		if name = strings.TrimSpace(name); name != "" {
			authors = append(authors, name)
		}
	}
	return username.Readings(authors)
}

// byOneOf ignores letter case, since Git and an identity provider often disagree on it.
func (a Act) byOneOf(people []string) bool {
	return slices.ContainsFunc(people, func(person string) bool {
		return slices.ContainsFunc(a.names(), func(name string) bool { return strings.EqualFold(person, name) })
	})
}
