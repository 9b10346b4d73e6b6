package migrate

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/telark/apiserver/internal/access"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// Rename is one deny rule of a role. To is empty for a rule that has no counterpart here.
type Rename struct{ Role, From, To string }

// counterparts maps each of upstream's actions to the narrowest one here that includes it, so that no role gains a right.
var counterparts = func() map[string]string {
	byUpstream := map[string]string{}
	for ours, theirs := range map[string]string{
		"applications.snapshotsapplication":         "viewapplicationssnapshots viewapplicationsnapshotmanifest",
		"applications.getapplication":               "viewapplicationsrollbacks",
		"applications.updateapplication":            "editapplication",
		"applications.syncapplication":              "forceapplicationsync",
		"protection-plans.getprotectionplan":        "viewprotectionplans",
		"protection-plans.updateprotectionplan":     "editprotectionplan",
		"protection-plans.createprotectionplan":     "duplicateprotectionplan",
		"protection-plans.violationsprotectionplan": "viewprotectionplanviolations",
		"protection-plans.reportprotectionplan":     "viewprotectionplanreports downloadprotectionplanreport generateprotectionplanreport",
		"insights.analyzeinsight":                   "analyzeinsights",
		"insights.updateinsight":                    "triageinsights",
		"users.attachuser":                          "attachroletouser removerolefromuser",
		"groups.updategroup":                        "editgroup",
		"groups.attachgroup":                        "addusertogroup removeuserfromgroup attachroletogroup removerolefromgroup",
		"roles.createaccessrole":                    "createrole",
		"roles.updateaccessrole":                    "editrole",
		"roles.deleteaccessrole":                    "deleterole",
		"settings.signintelarkconfig":               "editoidcconfig",
		"settings.updatetelarkconfig":               "editdiscoveryconfig editsnapshotstorage controlainsights",
		"settings.getcategory":                      "viewgroupscategories viewrolescategories",
		// All categories are items of one object.
		"settings.updatecategory": "addgroupcategory editgroupcategory deletegroupcategory addrolecategory editrolecategory deleterolecategory " +
			"addprotectionplancategory editprotectionplancategory deleteprotectionplancategory",
	} {
		for _, action := range strings.Fields(theirs) {
			byUpstream[action] = ours + ".deny"
		}
	}
	return byUpstream
}()

// counterpartOf returns the rule that denies here what a rule denies upstream, or "".
func counterpartOf(rule string) string {
	if access.CheckRule(rule, "") == nil {
		return rule
	}
	lower := strings.ToLower(rule)
	if access.CheckRule(lower, "") == nil {
		return lower
	}
	_, action, _ := strings.Cut(strings.TrimSuffix(lower, ".deny"), ".")
	return counterparts[action]
}

// renameRules leaves a rule that has no counterpart. Such a rule denies its whole scope until someone replaces it.
func renameRules(role *v1alpha1.AccessRole) (renames []Rename) {
	for i, entry := range role.Spec.ScopesAndPermissions {
		var rules []string
		for _, rule := range entry.Rules {
			renamed := counterpartOf(rule)
			if renamed != rule {
				renames = append(renames, Rename{role.Name, rule, renamed})
			}
			if renamed == "" {
				renamed = rule
			}
			if !slices.Contains(rules, renamed) {
				rules = append(rules, renamed)
			}
		}
		role.Spec.ScopesAndPermissions[i].Rules = rules
	}
	return renames
}

func (m *Migration) surveyRoles(roles []v1alpha1.AccessRole) {
	for _, role := range roles {
		renames := renameRules(&role)
		if m.Renames = append(m.Renames, renames...); slices.ContainsFunc(renames, func(r Rename) bool { return r.To != "" }) {
			m.Changes = append(m.Changes, Change{fmt.Sprintf("Rename the deny rules of the AccessRole %s", role.Name), func(ctx context.Context) error {
				return update(ctx, m, "accessroles", role.Name, func(role *v1alpha1.AccessRole) { renameRules(role) })
			}})
		}
	}
}
