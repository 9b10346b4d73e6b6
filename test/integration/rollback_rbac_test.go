package integration

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// losesRights deploys withRights, and deletes its Role, its binding and its budget.
func (a app) losesRights() {
	a.t.Helper()
	lost := a.creates("dan", withRights)[:3]
	a.isHealthyAt(1)
	for _, obj := range lost {
		require.NoError(a.t, admin.Delete(a.t.Context(), obj))
	}
	a.authorsAfter(1, lost...)
}

func TestByDefaultARollbackNamesTheRBACThatItDoesNotRestore(t *testing.T) {
	t.Parallel()
	a := newApp(t)
	a.losesRights()
	record := a.rollsBack(toFirst, v1alpha1.RollbackSuccess)
	assert.Subset(t, outcomes(record), map[string]string{"Role/web:reader": "skipped", "RoleBinding/web": "skipped", "PodDisruptionBudget/web": "created"})
	assert.Contains(t, toJSON(t, record.Results), "the Role web:reader only with the chart value rollback.rbac")
	assert.Contains(t, a.do("get roles,rolebindings"), "No resources")
}

// lendsRollbackRBAC gives the controllers in one namespace what the chart gives them with rollback.rbac.
func (a app) lendsRollbackRBAC() {
	a.t.Helper()
	rendered, err := helm(a.t, "template telark telark --namespace telark --kube-version 1.34.0 --set rollback.rbac=true --show-only templates/controllers-rbac.yaml")
	require.NoError(a.t, err)
	role := decode(a.t, rendered)[1]
	role.SetKind("Role")
	role.SetNamespace(a.namespace)
	role.SetLabels(nil)
	require.NoError(a.t, admin.Create(a.t.Context(), role))
	a.do("create rolebinding controllers --role=telark-controllers --user=" + controllers)
}

func TestARollbackGrantsOnlyWhatItsCallerCould(t *testing.T) {
	t.Parallel()
	a := newApp(t)
	a.lendsRollbackRBAC()
	a.losesRights()
	const (
		writes = `{apiGroups: [rbac.authorization.k8s.io], resources: [roles, rolebindings], verbs: [create, update, delete]}, `
		holds  = `{apiGroups: [""], resources: ["*"], verbs: [list]}`
	)
	// caller may roll back any namespace, as with rollback.anyNamespace, and has the given rules in this one.
	caller := func(rules string) shell {
		name := unique("caller")
		binding := `{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: ` + name + `}, roleRef: {kind: Role, name: ` + name + `}, subjects: [{kind: Group, name: ` + name + `}]}`
		role := func(rules string) string {
			return `{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: ` + name + `}, rules: [` + rules + "]}\n"
		}
		a.creates("dan", role(rules)+binding)
		app{a.shell, a.name, home}.creates("dan", role(`{apiGroups: [telark.io], resources: [applications, applications/rollback], verbs: ["*"]}`)+binding)
		return a.with("--as", name, "--as-group", name)
	}
	actions := func(by shell, spec string) map[string]v1alpha1.RestoreAction {
		found := map[string]v1alpha1.RestoreAction{}
		for _, p := range a.askRollback(by, spec, "--dry-run=server").Preview {
			found[p.Kind+"/"+p.Name] = p.Action
		}
		return found
	}
	const create, skip = v1alpha1.ActionCreate, v1alpha1.ActionSkip
	writer, holder := caller(writes), caller(writes+holds)
	for i, c := range []struct {
		by            shell
		role, binding v1alpha1.RestoreAction
	}{
		{writer, skip, skip},
		{caller(holds), skip, skip},
		{caller(writes + `{apiGroups: [rbac.authorization.k8s.io], resources: [roles], verbs: [escalate]}`), create, skip},
		{caller(writes + `{apiGroups: [rbac.authorization.k8s.io], resources: [roles], resourceNames: ["web:reader"], verbs: [bind]}`), skip, create},
		{holder, create, create},
	} {
		assert.Subset(t, actions(c.by, toFirst), map[string]v1alpha1.RestoreAction{"Role/web:reader": c.role, "RoleBinding/web": c.binding}, i)
	}

	record := a.rollbackEnds(a.askRollback(writer, toFirst, "").Rollback.ID, v1alpha1.RollbackSuccess)
	assert.Contains(t, toJSON(t, record.Results), "does not hold every permission that the Role grants")
	a.refused("get rolebinding web", "not found")
	a.entryOf(record)
	a.entryOf(a.rollbackEnds(a.askRollback(holder, toFirst, "").Rollback.ID, v1alpha1.RollbackSuccess))
	a.awaits("auth can-i list configmaps --as=system:serviceaccount:"+a.namespace+":web", "yes")

	generation := a.stored().Status.History.Generation
	a.do("delete rolebinding web")
	later := a.creates("dan", `{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: web, labels: {app: APP}}, roleRef: {kind: ClusterRole, name: view}}
{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: strong, labels: {app: APP}}, roleRef: {kind: ClusterRole, name: admin}}
{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: weak, labels: {app: APP}}, roleRef: {kind: Role, name: "web:reader"}}`)
	a.authorsAfter(generation, later...)
	assert.Subset(t, actions(holder, `{"generation":1,"prune":true}`), map[string]v1alpha1.RestoreAction{
		"RoleBinding/web": skip, "RoleBinding/strong": v1alpha1.ActionLeave, "RoleBinding/weak": v1alpha1.ActionDelete,
	})
}
