package handover

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/telark/apiserver/internal/inventory"
)

const good, bad, fix = " a=1 old=1", " a=2 new=1", " a=3 new=1"

func TestTheNextDeployGivesWhatItsFileSays(t *testing.T) {
	type actions = []action
	for name, c := range map[string]struct {
		before, since actions
		next          action
		// also is what others have put beside the fix.
		also string
		// Some need the snapshot's writers, or the owners from before the write, which a crash loses.
		needsWriters, needsBefore bool
	}{
		"server-side":               {before: actions{apply("ci", good)}, since: actions{apply("ci", bad)}, next: apply("ci", fix)},
		"client-side":               {before: actions{clientSide(good)}, since: actions{clientSide(bad)}, next: clientSide(fix)},
		"Helm, recreated":           {before: actions{apply("helm", "helm"+good)}, since: actions{remove}, next: apply("helm", "helm"+fix)},
		"Flux, recreated":           {before: actions{apply("kustomize-controller", "flux"+good)}, since: actions{remove}, next: apply("kustomize-controller", "flux"+fix)},
		"client-side, recreated":    {before: actions{clientSide(good)}, since: actions{remove}, next: clientSide(fix)},
		"server-side, recreated":    {before: actions{serverSide(good)}, since: actions{remove}, next: serverSide(fix)},
		"any manager, recreated":    {before: actions{apply("ci", good)}, since: actions{remove}, next: apply("ci", fix), needsWriters: true},
		"an edit":                   {before: actions{apply("helm", "helm"+good)}, since: actions{edit("kubectl-edit", bad)}, next: apply("helm", "helm"+fix)},
		"an edit of every field":    {before: actions{serverSide(good)}, since: actions{edit("kubectl-edit", bad)}, next: serverSide(fix), needsWriters: true},
		"a forced apply":            {before: actions{apply("helm", "helm"+good)}, since: actions{force("kubectl", "a=2 old=1")}, next: apply("helm", "helm"+fix), needsWriters: true},
		"a move to server-side":     {before: actions{clientSide(good)}, since: actions{serverSide(bad)}, next: serverSide(fix)},
		"a move after it":           {before: actions{clientSide(good)}, since: actions{clientSide(bad)}, next: serverSide(fix)},
		"a move, once recreated":    {before: actions{clientSide(good)}, since: actions{remove}, next: serverSide(fix)},
		"a move back":               {before: actions{clientSide(good)}, since: actions{serverSide(bad)}, next: clientSide(fix)},
		"an adoption":               {before: actions{apply("ci", "a=1")}, since: actions{force("helm", "helm"+bad)}, next: apply("helm", "helm"+fix), needsBefore: true},
		"created, and then applied": {before: actions{edit("kubectl-create", good), clientSide(good)}, since: actions{clientSide(bad)}, next: clientSide(fix)},
		"a hotfix, forced away": {
			before: actions{apply("helm", "helm"+good), edit("dashboard", "a=9 old=1")}, since: actions{force("helm", "helm"+bad)}, next: apply("helm", "helm"+fix), needsBefore: true,
		},
		"a hotfix, and another": {
			before: actions{apply("helm", "helm"+good), edit("kubectl-set", "a=8 old=1")}, since: actions{edit("kubectl-set", "a=9 old=1")}, next: apply("helm", "helm"+fix),
		},
		"a hotfix that the release dropped": {
			before: actions{clientSide(good), edit("kubectl-set", "a=1 old=2")}, since: actions{clientSide(bad)}, next: clientSide(fix),
		},
		"a field that an edit put back": {
			before: actions{clientSide(good)}, since: actions{clientSide(bad), edit("dashboard", "a=9 old=1")}, next: clientSide(fix), needsWriters: true,
		},
		"a value that an edit put back": {
			before: actions{apply("helm", "helm"+good)}, since: actions{apply("helm", "helm"+bad), edit("dashboard", "a=1 new=1")}, next: apply("helm", "helm"+fix), needsWriters: true,
		},
		"Helm 4 after Helm 3, recreated": {before: actions{edit("helm", "helm"+good)}, since: actions{remove}, next: apply("helm", "helm"+fix)},
		"a controller's key": {
			before: actions{apply("ci", good), apply("injector", "ca=1")}, since: actions{apply("ci", bad), apply("injector", "ca=2")}, next: apply("ci", fix), also: " ca=1",
		},
		"a controller's key, recreated": {
			before: actions{clientSide(good), edit("injector", good+" ca=1")}, since: actions{remove}, next: clientSide(fix), also: " ca=1", needsWriters: true,
		},
		"a key set by hand, recreated": {
			before: actions{apply("ci", good), edit("kubectl-edit", good+" x=1")}, since: actions{remove}, next: apply("ci", fix), also: " x=1", needsWriters: true,
		},
	} {
		for _, variant := range []string{"plain", "no writers", "after a crash"} {
			if variant == "no writers" && c.needsWriters || variant == "after a crash" && c.needsBefore {
				continue
			}
			t.Run(name+"/"+variant, func(t *testing.T) {
				cluster := newCluster(t)
				cluster.run(c.before...)
				snapshot, writers := cluster.live(), inventory.WritersOf(cluster.live())
				if variant == "no writers" {
					writers = nil
				}
				cluster.run(c.since...)
				restored := cluster.restore(snapshot, writers)
				if variant == "after a crash" && !restored.Created {
					restored.Before = cluster.ManagedFields()
				}
				cluster.handOver(restored)
				require.Equal(t, snapshot.Object["data"], cluster.live().Object["data"])
				cluster.run(c.next)
				assert.Equal(t, configMap(fix + c.also).Object["data"], cluster.live().Object["data"])
			})
		}
	}
}

func TestAControllerThatAppliesAFewFieldsIsGivenNoOthers(t *testing.T) {
	for _, hasWriters := range []bool{true, false} {
		c := newCluster(t)
		c.run(edit("kubectl-create", "a=1 b=1 c=1 d=1 old=1"), apply("injector", "ca=1"))
		snapshot, writers := c.live(), inventory.WritersOf(c.live())
		c.run(edit("kubectl-edit", "a=2 b=1 c=1 d=1 ca=1"))
		if !hasWriters {
			writers = nil
		}
		c.rollBack(snapshot, writers)
		c.run(apply("injector", "ca=1"))
		assert.Equal(t, snapshot.Object["data"], c.live().Object["data"])
	}
}

func TestWhoeverAddedAMapDoesNotKeepItOnceItHoldsOnlyOthersKeys(t *testing.T) {
	c := newCluster(t)
	c.run(apply("helm", "helm"+good))
	snapshot, writers := c.live(), inventory.WritersOf(c.live())
	c.run(edit("dashboard", ""), edit("dashboard", "x=1"))
	c.rollBack(snapshot, writers)
	require.Len(t, c.ManagedFields(), 1)
	assert.Equal(t, "helm", c.ManagedFields()[0].Manager)
}

func TestWhoeverPutADefaultBackDoesNotKeepIt(t *testing.T) {
	c := newCluster(t)
	c.run(apply("helm", "helm"+good))
	writers := inventory.WritersOf(c.live())
	c.run(edit("kubectl-edit", bad+" default=1"))
	c.rollBack(configMap("helm"+good+" default=1"), writers)
	assert.NoError(t, c.Apply(configMap("helm"+fix+" default=2"), "helm", false))
}

func TestAFieldThatManifestsSpellAnotherWayGoesBackToo(t *testing.T) {
	c := newCluster(t)
	c.run(apply("helm", "helm"+good+" claims=defaulted"))
	writers := inventory.WritersOf(c.live())
	c.run(force("hotfix", "a=2 claims=defaulted"))
	restored := c.restore(configMap("helm"+good+" claims=defaulted"), writers)
	restored.Stored, restored.Target = configMap(good+" claims=plain"), configMap(good+" claims=plain")
	c.handOver(restored)
	assert.NoError(t, c.Apply(configMap("helm"+fix+" claims=plain"), "helm", false))
}

func TestAFieldThatWasNotRestoredKeepsItsOwner(t *testing.T) {
	c := newCluster(t)
	c.run(apply("ci", good+" weight=0"))
	snapshot, writers := c.live(), inventory.WritersOf(c.live())
	c.run(apply("ci", bad+" weight=0"), edit("canary", bad+" weight=50"))
	restored := c.restore(configMap(good+" weight=50"), writers)
	restored.Stored = snapshot
	c.handOver(restored)
	assert.ErrorContains(t, c.Apply(configMap(fix+" weight=0"), "ci", false), `1 conflict: conflict with "canary"`)
}

func TestAHandoverSaysWhereItFallsShort(t *testing.T) {
	assert.Equal(t, ErrUnknownTool, newCluster(t).rollBack(configMap(good), nil).Shortfall)
	assert.NoError(t, newCluster(t).rollBack(configMap("helm"+good), nil).Shortfall)

	large := newCluster(t)
	assert.Contains(t, large.rollBack(configMap("old="+strings.Repeat("x", 300_000)), nil).LastApplied, `"old":""`)
	large.run(clientSide(fix))
	assert.Equal(t, configMap(fix).Object["data"], large.live().Object["data"])

	var keys strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&keys, "%0200d=x ", i)
	}
	h := newCluster(t).rollBack(configMap(keys.String()), nil)
	assert.Equal(t, ErrNoRoom, h.Shortfall)
	assert.Empty(t, h.LastApplied)
}

func TestAGuessLeavesOutWhatTheNextDeployMustNotRemoveOrShow(t *testing.T) {
	for kind, c := range map[string]struct{ content, fields, absent string }{
		"Secret":                {`data: {password: c2VjcmV0}`, `"f:data": {"f:password": {}}`, "c2VjcmV0"},
		"Deployment":            {`spec: {replicas: 3, paused: true}`, `"f:spec": {"f:replicas": {}, "f:paused": {}}`, "replicas"},
		"PersistentVolumeClaim": {`spec: {storageClassName: default}`, `"f:spec": {"f:storageClassName": {}}`, "storageClassName"},
	} {
		obj := parse(t, fmt.Sprintf(`{apiVersion: v1, kind: %s, %s, metadata: {name: c, labels: {app: web}, managedFields: [
  {manager: kubectl-telark, operation: Update, fieldsV1: {%s, "f:metadata": {"f:labels": {"f:app": {}}}}}]}}`, kind, c.content, c.fields))
		h, err := Decide(Restored{Object: obj, Stored: obj, Target: obj, Created: true})
		require.NoError(t, err)
		require.Len(t, h.ManagedFields, 1)
		assert.Contains(t, h.LastApplied, `"app":"web"`)
		assert.NotContains(t, h.LastApplied+h.ManagedFields[0].FieldsV1.GetRawString(), c.absent)
	}
}

func (c *cluster) run(actions ...action) {
	for _, act := range actions {
		act(c)
	}
}

func parse(t *testing.T, text string) *unstructured.Unstructured {
	obj := &unstructured.Unstructured{}
	require.NoError(t, yaml.Unmarshal([]byte(text), &obj.Object))
	return obj
}
