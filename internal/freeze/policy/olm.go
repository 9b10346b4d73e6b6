package policy

import (
	"fmt"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
)

const olmGroup = "operators.coreos.com"

// blockOperatorUpgrades holds OLM at the InstallPlan, before anything has changed: OLM goes on trying
// to create one that was refused. It is never stopped later, since a plan that fails stays failed.
func blockOperatorUpgrades() template {
	return template{
		code:    "bou",
		refuses: "upgrading operators, or changing where they come from and what they watch",
		rules: []rule{
			on(stores, olmGroup, "installplans", "clusterserviceversions"),
			on(updates, olmGroup, "subscriptions", "catalogsources", "operatorgroups"),
		},
		variables: []admissionv1.Variable{
			{Name: "spec", Expression: "dyn(object).?spec.orValue({})"},
			{Name: "oldSpec", Expression: "oldObject == null ? dyn({}) : dyn(oldObject).?spec.orValue({})"},
			{Name: "versions", Expression: `dyn(object).?status.?plan.orValue([]).filter(step, step.?resource.?kind.orValue("") == "ClusterServiceVersion")`},
			{Name: "upgrades", Expression: upgrades},
		},
		forbidden: anyOf(
			allOf(isResource(olmGroup, "installplans"), anyOf(
				allOf(approved("spec"), "!"+approved("oldSpec"), "variables.upgrades"),
				allOf("oldObject != null", specDiffers("0", "generation")),
			)),
			// Editing the version that is installed upgrades it in place.
			allOf(isResource(olmGroup, "clusterserviceversions"),
				`(oldObject == null ? variables.spec.?replaces.orValue("") != "" : variables.spec != variables.oldSpec)`),
			allOf(isResource(olmGroup, "subscriptions"), anyOf(
				specDiffers(`""`, "name", "channel", "source", "sourceNamespace", "startingCSV"),
				`(variables.spec.?installPlanApproval.orValue("") == "Manual") != (variables.oldSpec.?installPlanApproval.orValue("") == "Manual")`,
			)),
			allOf(isResource(olmGroup, "catalogsources"), specDiffers(`""`, "sourceType", "image", "address", "configMap")),
			allOf(isResource(olmGroup, "operatorgroups"), anyOf(
				"!sets.equivalent(variables.spec.?targetNamespaces.orValue([]), variables.oldSpec.?targetNamespaces.orValue([]))",
				specDiffers("{}", "selector.matchLabels"),
				specDiffers("[]", "selector.matchExpressions"),
			)),
		),
		// With this OLM finishes an upgrade that is under way, and copies versions to other namespaces.
		operatorsOnlyIf: isResource(olmGroup, "clusterserviceversions"),
		wholeNamespaces: true,
	}
}

// upgrades errs towards yes, since an InstallPlan does not say what is installed. OLM numbers the
// plans of a namespace from 1, and lists a plan's bundles in its status only after creating it.
// A bundle names its predecessor in the catalog also when that was never installed.
const upgrades = `variables.spec.?generation.orValue(0) != 1 &&
(size(variables.versions) == 0 || variables.versions.exists(step, step.resource.?manifest.orValue("").matches('"replaces": *"[^"]')))`

func approved(spec string) string { return "(variables." + spec + ".?approved.orValue(false) == true)" }

// specDiffers takes an absent field for an empty one, as OLM's own types do.
func specDiffers(empty string, paths ...string) string {
	comparisons := make([]string, len(paths))
	for i, path := range paths {
		comparisons[i] = fmt.Sprintf("variables.spec%[1]s.orValue(%[2]s) != variables.oldSpec%[1]s.orValue(%[2]s)", strings.ReplaceAll("."+path, ".", ".?"), empty)
	}
	return anyOf(comparisons...)
}
