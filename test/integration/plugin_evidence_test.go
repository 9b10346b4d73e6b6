package integration

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

func TestThePluginBreaksGlassAndShowsTheEvidence(t *testing.T) {
	t.Parallel()
	namespace := newNamespace(t)
	p, dana := freeze(t, inProduction(planSpec(namespace, v1alpha1.BlockCreate))), kubectl(t, namespace).asPrivileged("dana")
	bob, viewer := telark(t, approver), telark(t, "viewer")
	grant := "except " + p.name + " --duration 30m --reason '<b>down</b>' --for-user "

	bob.exits(1, grant+approver)
	bob.do(grant+"dana --dry-run", "(dry run)")
	viewer.do("except "+p.name, "has no exceptions")
	dana.refused("create configmap early", p.name)
	bob.do(grant+"dana", "Let dana through")
	dana.do("create configmap fix")
	assert.Regexp(t, `dana +live .* bob +<b>down</b>`, viewer.do("except "+p.name))
	bob.do("except "+p.name+" --revoke dana", "Revoked dana")
	dana.refused(canary, p.name)
	viewer.do("except "+p.name, "revoked by bob")

	eventually(t, func(c *assert.CollectT) {
		assert.Regexp(c, `dana +CREATE +`+namespace+`/ConfigMap/early +block-create +refused\n.*/ConfigMap/fix +block-create +excepted by `,
			viewer.run("violations "+p.name).stdout)
	})
	bob.do("cancel --reason over " + p.name)
	kubectl(t, home).do("delete tplan " + p.name)
	var report v1beta1.PlanReport
	eventually(t, func(c *assert.CollectT) {
		require.NoError(c, json.Unmarshal([]byte(viewer.run("report -o json "+p.name).stdout), &report))
		assert.NotNil(c, report.DeletedAt)
		assert.Len(c, report.Violations, 2)
	})
	viewer.do("violations -o yaml "+p.name, "kind: ViolationList", "outcome: excepted")
	viewer.do("report --list "+p.name, report.Window.ID)
	viewer.exits(1, "report --window none "+p.name)
	for flags, saying := range map[string]string{
		"": "Approved by bob", "-o markdown": `\<b\>down\</b\>`, "-o csv": ",dana,CREATE " + namespace + "/ConfigMap/early,refused,1,", "-o html": "&lt;b&gt;down&lt;/b&gt;",
	} {
		viewer.do("report "+p.name+" --window "+report.Window.ID+" "+flags, saying, "Exceptions granted: 1. Writes that used one: 1.")
	}
}
