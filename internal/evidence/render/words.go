package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/internal/freeze/approval"
	"github.com/telark/apiserver/internal/freeze/selector"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

// These functions word a cell the same way in a report, an archive and a message.

// Write says what an attempt did to what.
func Write(a v1beta1.Attempt) string { return a.Operation + " " + Object(a) }

// Object names what an attempt wrote.
func Object(a v1beta1.Attempt) string {
	var others string
	if a.Sample {
		others = " and others"
	}
	return strings.Trim(a.Object.String(), "/") + optional("/", a.Subresource) + optional(" from ", a.Source) + others
}

// Outcome returns an attempt's outcome, with the exception or the repair that allowed it, if any.
func Outcome(a v1beta1.Attempt) string {
	return string(a.Outcome) + optional(" by ", a.Exception) + optional(" as a ", string(a.Repair))
}

func optional(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}

// Authority says how a change or a rollback stands to the plan. It is empty if the plan does not forbid it.
func Authority(contradicts bool, authority string, notBefore *metav1.Time) string {
	switch {
	case contradicts:
		return "against the plan" + optional(", and in part by ", authority)
	case notBefore != nil:
		return "made unobserved, at some time since " + stampOf(notBefore)
	}
	return optional("by ", authority)
}

// Reason adds a ticket, if there is one.
func Reason(text, ticket string) string {
	if ticket == "" {
		return text
	}
	return strings.TrimSpace(text + " (ticket " + ticket + ")")
}

// Rollback describes one in a few words.
func Rollback(r v1beta1.ReportedRollback) string {
	return fmt.Sprintf("rollback to generation %d, %s%s", r.TargetGeneration, r.Status, optional(": ", Reason(r.Reason, r.Ticket)))
}

// Granter says who stands behind an exception.
func Granter(e v1alpha1.Exception) string {
	if e.BreakGlass {
		return e.GrantedBy + ", who broke the glass with no second person"
	}
	return e.GrantedBy
}

// Fate says how long an exception applied.
func Fate(e v1alpha1.Exception) string {
	fate := "applied until " + cmp.Or(stampOf(e.EndedAt), "now")
	switch {
	case e.AppliedAt == nil:
		fate = "never applied"
	case e.EndedAt != nil && e.EndedAt.Sub(e.ExpiresAt.Time).Seconds() > 15:
		fate = "expired; its end was confirmed only at " + stampOf(e.EndedAt)
	}
	if e.RevokedBy != "" {
		fate += ". Revoked by " + e.RevokedBy + optional(": ", e.RevokeReason)
	}
	return fate
}

// Authors returns who wrote a spec. An unsigned report has only the spec's stamps.
func Authors(spec v1beta1.SpecInForce) []string {
	if len(spec.Authors) > 0 {
		return spec.Authors
	}
	return slices.DeleteFunc(slices.Compact([]string{spec.Spec.CreatedBy, spec.Spec.LastUpdatedBy}), func(name string) bool { return name == "" })
}

// Approvers names everyone who approved a spec.
func Approvers(spec v1beta1.SpecInForce) string {
	return cmp.Or(approval.Approvers(spec.ApprovedBy, spec.Votes, spec.Imported), "(no approval needed)")
}

// Covers says in a few words what a spec freezes.
func Covers(spec v1alpha1.ProtectionPlanSpec) string {
	const shown = 10
	some := func(names []string) string {
		if len(names) > shown {
			return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
		}
		return strings.Join(names, ", ")
	}
	parts := []string{
		optional("the applications ", some(spec.Scope.ApplicationRefs)), some(spec.Scope.Namespaces),
		optional("namespaces with ", selector.Text(spec.Scope.NamespaceSelector)),
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ") + ": " + strings.Join(rules(spec.Policies), ", ")
}
