package policy

import (
	"crypto/sha256"
	"fmt"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// HoldAnnotation is on the policies of a hold. Its value is the name of the application that was rolled back.
const HoldAnnotation = "telark.io/held-application"

// HoldLabels selects the policies of an application's hold.
// The value is a hash, because the application's name may be too long for a label.
func HoldLabels(application string) map[string]string {
	return map[string]string{"telark.io/hold": fmt.Sprintf("%x", sha256.Sum256([]byte(application)))[:16]}
}

// RenderHold returns the policies that keep Argo CD from changing or deleting the objects.
// Argo CD's own settings cannot do that, because a parent Application or a running sync overrides each of them.
func (p Platform) RenderHold(application string, objects []v1alpha1.ResourceRef) []Rendered {
	if len(objects) == 0 {
		return nil
	}
	var members []string
	for _, ref := range objects {
		members = append(members, ref.String())
	}
	scope := ScopeOf(v1alpha1.PlanScope{Type: v1alpha1.ScopeApplications}, members...)
	var rendered []Rendered
	for _, part := range split(scope.members, maxMembers) {
		rendered = append(rendered, draft{
			stem: "hold", labels: HoldLabels(application), annotations: map[string]string{HoldAnnotation: application},
			mode: v1alpha1.ModeEnforce, scope: scope,
			template: template{rules: []rule{on(alters, "*", "*")}, variables: changed, forbidden: "variables.changed"},
			coverage: append(slices.Clone(identity), admissionv1.Variable{Name: "covered", Expression: "variables.self in " + set(part)}),
			exempt:   []string{anyOf(isDryRun, "!("+user+" in "+list(p.ArgoCD)+")")}, excluded: "false",
			message: fmt.Sprintf("Telark holds a rollback of the application %q until someone hands control back with its subresource resume", application),
		}.render())
	}
	return rendered
}
