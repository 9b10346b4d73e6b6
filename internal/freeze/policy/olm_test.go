package policy

import (
	"testing"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// approveInstallPlan approves one whose status lists a version with the given manifest.
func approveInstallPlan(generation, manifest string) request {
	status := ", status: {plan: [{resource: {kind: ClusterServiceVersion, manifest: '" + manifest + "'}}]}"
	return update("InstallPlan", "spec: {generation: "+generation+"}"+status, "spec: {approved: true, generation: "+generation+"}"+status)
}

func TestNobodyStartsAnOperatorUpgradeNotEvenOLM(t *testing.T) {
	policies := policiesOf(t, planOf(v1alpha1.BlockOperatorUpgrades))
	starts := requests{
		"an automatic upgrade": create("InstallPlan", "spec: {approved: true, generation: 2}"),
		"approving an upgrade": approveInstallPlan("2", `{"replaces": "db.v1"}`),
		"renumbering a plan":   update("InstallPlan", "spec: {generation: 2}", "spec: {generation: 1}"),
		"automatic approval":   update("Subscription", "spec: {installPlanApproval: Manual}", "spec: {}"),
		"target namespaces":    update("OperatorGroup", "spec: {targetNamespaces: [a]}", "spec: {targetNamespaces: [a, b]}"),
		"a label selector":     update("OperatorGroup", "", "spec: {selector: {matchLabels: {a: b}}}"),
		"a selector's terms":   update("OperatorGroup", "", "spec: {selector: {matchExpressions: [{key: a, operator: Exists}]}}"),
	}
	for kind, fields := range map[string][]string{
		"Subscription":  {"name", "channel", "source", "sourceNamespace", "startingCSV"},
		"CatalogSource": {"image", "address", "configMap", "sourceType"},
	} {
		for _, field := range fields {
			starts[field+" of a "+kind] = update(kind, "spec: {"+field+": a}", "spec: {"+field+": b}")
		}
	}
	for name, r := range starts {
		assertRefused(t, policies, requests{name: r, name + " by OLM": r.by(olm)})
	}
}

func TestOnlyOLMFinishesAnOperatorUpgrade(t *testing.T) {
	policies := policiesOf(t, planOf(v1alpha1.BlockOperatorUpgrades))
	for name, r := range (requests{
		"the next version":      create("ClusterServiceVersion", "spec: {replaces: db.v1}"),
		"the installed version": update("ClusterServiceVersion", "spec: {version: 1.0.0}", "spec: {version: 2.0.0}"),
	}) {
		assertRefused(t, policies, requests{name: r})
		assertAllowed(t, policies, requests{name: r.by(olm)})
	}
}

func TestWhatUpgradesNoOperatorPasses(t *testing.T) {
	assertAllowed(t, policiesOf(t, planOf(v1alpha1.BlockOperatorUpgrades)), requests{
		"the first plan of a namespace": create("InstallPlan", "spec: {approved: true, generation: 1}"),
		"a plan that waits":             create("InstallPlan", "spec: {approved: false, generation: 2}"),
		"approving a first install":     approveInstallPlan("2", `{"replaces": ""}`),
		"a label on an approved plan":   update("InstallPlan", "spec: {approved: true, generation: 2}", "spec: {approved: true, generation: 2}, metadata: {labels: {a: b}}"),
		"a first version":               create("ClusterServiceVersion", "spec: {version: 1.0.0}"),
		"a new Subscription":            create("Subscription", "spec: {channel: stable}"),
		"a Subscription's config":       update("Subscription", "spec: {}", "spec: {config: {env: []}}"),
		"defaults spelt out":            update("Subscription", "spec: {}", "spec: {installPlanApproval: Automatic, channel: ''}"),
		"catalog polling":               update("CatalogSource", "spec: {}", "spec: {updateStrategy: {registryPoll: {interval: 5m}}}"),
		"targets, reordered":            update("OperatorGroup", "spec: {targetNamespaces: [a, b]}", "spec: {targetNamespaces: [b, a]}"),
		"a deletion":                    remove("Subscription", ""),
		"the operator's Deployment":     edit("Deployment"),
	})
}

func TestAPlanForAnApplicationFreezesEveryOperatorInItsNamespaces(t *testing.T) {
	policies := policiesOf(t, planOf(v1alpha1.BlockOperatorUpgrades).forApplication("web", "shop/Deployment/web"))
	channel := update("Subscription", "spec: {channel: a}", "spec: {channel: b}").named("unrelated")
	assertRefused(t, policies, requests{"beside the application": channel})
	assertAllowed(t, policies, requests{"elsewhere": channel.in("bank")})
}
