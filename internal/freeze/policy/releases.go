package policy

import (
	admissionv1 "k8s.io/api/admissionregistration/v1"

	"github.com/telark/apiserver/internal/inventory"
)

// These expressions keep a refused release from being half applied.

// isHelmRecord matches the Secrets and ConfigMaps in which Helm records its releases. Plans do not cover them.
// Otherwise Helm could not record that an upgrade was refused, and the release would stay pending for ever.
var isHelmRecord = allOf(
	anyOf(
		allOf(isResource("", "secrets"), `variables.target.?type.orValue("") == `+quote(inventory.HelmReleaseType)),
		allOf(isResource("", "configmaps"), `variables.target.metadata.?labels.?owner.orValue("") == "helm"`),
	),
	`variables.target.metadata.?name.orValue("").startsWith("sh.helm.release.v1.")`,
)

var onHelmRecords = on(updates, "", "secrets", "configmaps")

// beginsUninstall is true when Helm marks a release as being uninstalled. If a hook or a deletion is then refused, the
// release keeps that status and can never be upgraded. Helm carries on when it cannot write the mark, so refusing
// it does not stop an uninstall that is otherwise allowed.
var beginsUninstall = allOf(isUpdate, isHelmRecord, `dyn(object).metadata.?labels.?status.orValue("") == "uninstalling"`)

// inOwnRelease is true for Helm's record of a member's release, and for that release's other objects, such as its
// Roles and custom resources. It leaves out those that belong to another application: a workload, or an object with
// an application's label.
var inOwnRelease = admissionv1.Variable{Name: "inOwnRelease", Expression: choose(
	"variables.sides.exists(side, "+allOf(
		names(quote(inventory.HelmRelease), "side.metadata.?annotations[?"+quote(inventory.HelmReleaseAnnotation)+"]"),
		"!"+list([]string{inventory.NameLabel, inventory.PartOfLabel, inventory.AppLabel})+".exists(key, side.metadata.?labels[?key].hasValue())",
		`!(request.resource.group in ["apps", "batch"])`,
	)+")",
	branch{isHelmRecord, names(quote(inventory.HelmRelease), "variables.target.metadata.?labels.?name")},
)}

// hook is when Helm or Argo CD runs the object, or "".
var hook = admissionv1.Variable{
	Name:       "hook",
	Expression: annotation("variables.target", "helm.sh/hook") + " + " + annotation("variables.target", "argocd.argoproj.io/hook"),
}

const (
	// Both tools delete and recreate a hook before they write anything else. A migration would run, and the code
	// that needs it would be refused. A test changes nothing.
	isReleaseHook   = `!(variables.hook in ["", "test", "test-success"])`
	isUninstallHook = `(variables.hook.contains("pre-delete") || variables.hook.contains("PreDelete"))`
)
