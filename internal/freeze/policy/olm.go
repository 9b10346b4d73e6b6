package policy

import (
	"fmt"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
)

const olmGroup = "operators.coreos.com"

// blockOperatorUpgrades stops an OLM upgrade at its InstallPlan, before anything has changed.
// OLM keeps retrying an InstallPlan that it could not create.
// The template does not stop the later steps, because OLM never resumes an InstallPlan that has failed.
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
			{Name: "oldSpec", Expression: hasOldObject + " ? dyn(oldObject).?spec.orValue({}) : dyn({})"},
			{Name: "versions", Expression: `dyn(object).?status.?plan.orValue([]).filter(step, step.?resource.?kind.orValue("") == "ClusterServiceVersion")`},
			{Name: "upgrades", Expression: upgrades},
		},
		forbidden: anyOf(
			allOf(isResource(olmGroup, "installplans"), anyOf(
				allOf(approved("spec"), "!"+approved("oldSpec"), "variables.upgrades"),
				allOf(isUpdate, specDiffers("0", "generation")),
			)),
			// Editing the installed ClusterServiceVersion upgrades the operator in place.
			allOf(isResource(olmGroup, "clusterserviceversions"),
				choose(`variables.spec.?replaces.orValue("") != ""`, branch{isUpdate, "variables.spec != variables.oldSpec"})),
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
		// OLM must write ClusterServiceVersions to finish an upgrade in progress, and to copy them to other namespaces.
		operatorsOnlyIf: isResource(olmGroup, "clusterserviceversions"),
		wholeNamespaces: true,
	}
}

// upgrades is true if an InstallPlan may be an upgrade. In doubt it is true, because an InstallPlan does not say what
// is installed. OLM gives the first InstallPlan of a namespace spec.generation 1. It lists the bundles in the status
// only after it has created the InstallPlan. A bundle's "replaces" names its predecessor in the catalog, even if that
// was never installed.
const upgrades = `variables.spec.?generation.orValue(0) != 1 &&
(size(variables.versions) == 0 || variables.versions.exists(step, step.resource.?manifest.orValue("").matches('"replaces": *"[^"]')))`

func approved(spec string) string { return "(variables." + spec + ".?approved.orValue(false) == true)" }

// specDiffers treats an absent field as an empty one, as OLM's own types do.
func specDiffers(empty string, paths ...string) string {
	comparisons := make([]string, len(paths))
	for i, path := range paths {
		comparisons[i] = fmt.Sprintf("variables.spec%[1]s.orValue(%[2]s) != variables.oldSpec%[1]s.orValue(%[2]s)", strings.ReplaceAll("."+path, ".", ".?"), empty)
	}
	return anyOf(comparisons...)
}
