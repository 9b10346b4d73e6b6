package integration

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

func TestThePluginShowsAnApplicationsPastAndRollsItBack(t *testing.T) {
	t.Parallel()
	a := badlyReleased(t, `annotations: {argocd.argoproj.io/tracking-id: "NS_shop:x"}`)
	viewer, operator, latest := telark(t, "viewer"), telark(t, "operator"), toJSON(t, a.synced().Status.History.Generation)
	toFirst := "rollback " + a.name + " --to 1"

	assert.Regexp(t, `\n`+latest+` .* erin`, viewer.do("history "+a.name))
	viewer.do("history "+a.name+" --generation "+latest, "- web:v1", "+ web:v2")
	viewer.do("snapshots "+a.name, a.stored().Status.Snapshots[0].ID, a.namespace)
	assertCompletes(t, a.name, "history", a.name[:len(a.name)-1])
	assertCompletes(t, latest, "rollback", a.name, "--to", latest)
	viewer.exits(4, "diff "+a.name+" --from 1 --to "+latest, "may not get")
	operator.exits(4, toFirst, `"operator" may not update`)
	a.do("create rolebinding operator --clusterrole=edit --user=dana")
	kubectl(t, home).do("create rolebinding " + a.name + " --clusterrole=telark-operator --user=dana")
	dana := telark(t, "dana")
	eventually(t, func(c *assert.CollectT) { assert.Zero(c, dana.run("diff "+a.name+" --to 1").code) })
	dana.do("diff "+a.name+" --from 1 --to "+latest, "Deployment/web: updated", "- web:v1\n  + web:v2")

	dana.exits(1, toFirst, "Deployment/web: update", "- web:v2\n  + web:v1", "Will be held from argocd", "declined")
	dana.do(toFirst+" --dry-run", "(dry run)")
	q := dana.asks(toFirst)
	a.changes("erin", "set image deploy/web server=web:v3")
	q.answer("y", 1, "has changed since the diff was shown")
	assert.Empty(t, a.stored().Status.Rollbacks)

	var answer v1beta1.Rollback
	printed := dana.reading("y\r\n").do(toFirst+" --reason bad -o json", "Deployment/web updated", "Service/web unchanged", "Rolled back", "kubectl telark resume")
	require.NoError(t, json.Unmarshal([]byte(printed), &answer))
	assert.Equal(t, []any{v1alpha1.RollbackSuccess, "bad"}, []any{answer.Status.Rollback.Status, answer.Status.Rollback.Reason})
	assert.Equal(t, "web:v1", a.do(getImage))

	operator.do("resume "+a.name, "back to GitOps")
	a.by(argoCD).do(setImage)
	operator.exits(1, "resume "+a.name, "nothing is held")
	operator.do("sync -o yaml --reason look "+a.name, "phase: completed", "reason: look")
}

func TestThePluginAbortsARollbackAndReportsOneThatFails(t *testing.T) {
	t.Parallel()
	a, dan := deployApp(t), telark(t, "dan").with("--as-group", "system:masters")
	a.do(editConfig)
	a.changes("erin", setImage)
	wire := newTripwire(a)
	a.isHealthyAt(a.synced().Status.History.Generation)

	wire.before(2, func() { dan.do("rollback --abort --wait=false "+a.name, "Asked to stop") })
	dan.exits(1, "rollback --yes --to 1 "+a.name, "Deployment/web skipped", "dan aborted the rollback")
	dan.exits(1, "rollback --abort "+a.name, "no rollback is under way")

	a.do(`patch configmap settings -p '{"immutable":true,"data":{"colour":"black"}}'`)
	dan.exits(1, "rollback --yes --to 1 "+a.name, "the rollback failed", "settings")
	assert.Equal(t, "web:v2", a.do(getImage))
}
