package policy

import (
	"crypto/sha256"
	"fmt"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"

	"github.com/telark/apiserver/internal/gitops/marks"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// HoldAnnotation is on the policies of a hold. Its value is the name of the application that was rolled back.
const HoldAnnotation = "telark.io/held-application"

// HoldLabels selects the policies of an application's hold.
// The value is a hash, because the application's name may be too long for a label.
func HoldLabels(application string) map[string]string {
	return map[string]string{"telark.io/hold": fmt.Sprintf("%x", sha256.Sum256([]byte(application)))[:16]}
}

// RenderHold returns the policies that keep Argo CD and Flux Operator from creating, changing or deleting their held
// objects. Their own settings cannot do that: a parent or a running sync overrides each of Argo CD's, and a ResourceSet
// can be paused only whole, for every namespace that it deploys to.
func (p Platform) RenderHold(application string, held []v1alpha1.HeldObject) []Rendered {
	members := map[string][]string{}
	for _, o := range held {
		o.Kind = inventory.BareKind(o.Kind) // An admission request has the kind without its group.
		members[o.Source.Kind] = append(members[o.Source.Kind], o.String())
	}
	return slices.Concat(
		p.renderHoldFrom(anyOf(p.byArgoCD(), replacedBy(marks.ArgoCDManagers)), application, members[marks.Application]),
		p.renderHoldFrom(byManager(marks.ResourceSetManagers), application, members[marks.ResourceSet]),
	)
}

func (p Platform) renderHoldFrom(byTool, application string, members []string) []Rendered {
	if len(members) == 0 {
		return nil
	}
	// A deletion names no field manager, so any service account's may be that of a tool which impersonates it.
	mayBePrune := allOf(isDelete, user+".startsWith("+quote(serviceAccountPrefix)+")", "!"+selfHealing(p.Operators, ""))
	exempt := anyOf(isDryRun, user+" == "+quote(p.Controller), "!"+anyOf(byTool, mayBePrune))
	scope := ScopeOf(v1alpha1.PlanScope{Type: v1alpha1.ScopeApplications}, members...)
	var rendered []Rendered
	for _, part := range split(scope.members, maxMembers) {
		rendered = append(rendered, draft{
			stem: "hold", labels: HoldLabels(application), annotations: map[string]string{HoldAnnotation: application},
			mode: v1alpha1.ModeEnforce, scope: scope,
			template: template{rules: []rule{on(writes, "*", "*")}, variables: changed, forbidden: "variables.changed"},
			coverage: coverage{scope.NamespaceSelector(), append(slices.Clone(identity), admissionv1.Variable{Name: "covered", Expression: "variables.self in " + set(part)})},
			exempt:   []string{exempt}, excluded: "false",
			message: fmt.Sprintf("Telark holds a rollback of the application %q until someone hands control back with its subresource resume", application),
		}.render(p.Engine))
	}
	return rendered
}
