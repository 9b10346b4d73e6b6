package integration

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

func TestAPlanLetsItsRepairsThroughOnTheRecord(t *testing.T) {
	t.Parallel()
	a := deployApp(t)
	spec := planSpec(a.namespace, v1alpha1.BlockAll, v1alpha1.BlockExec)
	spec.Allow = []v1alpha1.Repair{v1alpha1.RepairRestart, v1alpha1.RepairScale, v1alpha1.RepairRollback}
	a.changes("dave", "set image deploy/web server=web:v2")
	p, dave := freeze(t, spec), a.by("dave")

	assert.Empty(t, a.changes("dave", "rollout restart deploy/web").ContradictsPlans)
	dave.do("scale deploy/web --replicas=1")
	// Until the rollout has ended, any pod may be about to go.
	dave.do("rollout status deploy/web")
	var pod string
	eventually(t, func(c *assert.CollectT) {
		pods := strings.Fields(dave.do("get pods -o jsonpath={.items[*].metadata.name}"))
		require.Len(c, pods, 1)
		pod = pods[0]
	})
	dave.refused("exec "+pod+" -- date", refusedAs, "block-exec")
	dave.refused("port-forward "+pod+" :80", "block-exec")
	dave.do("delete pod --wait=false " + pod)
	dave.refused(`patch deploy web -p '{"spec":{"paused":true,"template":{"metadata":{"annotations":{"kubectl.kubernetes.io/restartedAt":"2030-01-01T00:00:00Z"}}}}}'`, p.name)
	awaitsSubresource(p, "violations", func(c *assert.CollectT, list *v1beta1.ViolationList) {
		var rows []string
		for _, v := range list.Items {
			rows = append(rows, strings.Join([]string{string(v.Outcome), string(v.Repair), v.Operation, v.Object.Kind, v.Subresource}, " "))
		}
		assert.ElementsMatch(c, []string{
			"allowed restart UPDATE Deployment ", "allowed scale UPDATE Deployment scale", "allowed restart DELETE Pod ",
			"refused  CONNECT Pod exec", "refused  CONNECT Pod portforward", "refused  UPDATE Deployment ",
		}, rows)
	})
	assert.Equal(t, []string{p.name}, a.rollsBack(`{"generation":1}`, v1alpha1.RollbackSuccess).ContradictsPlans)
}

func withGlass(spec v1alpha1.ProtectionPlanSpec, maxDuration string) v1alpha1.ProtectionPlanSpec {
	spec.BreakGlass = &v1alpha1.BreakGlass{Groups: []string{"on-call"}, MaxDuration: maxDuration}
	return spec
}

func TestOneCommandOpensEveryPlanOfANamespaceOrNone(t *testing.T) {
	t.Parallel()
	key := unique("tier")
	shop, bank := labelledNamespace(t, map[string]string{key: "prod"}), labelledNamespace(t, map[string]string{key: "prod"})
	company := freeze(t, withGlass(inProduction(selecting(key, v1alpha1.BlockAll)), "1h"))
	team := freeze(t, withGlass(planSpec(shop, v1alpha1.BlockCreate), "30m"))
	strict := freeze(t, inProduction(planSpec(bank, v1alpha1.BlockCreate)))
	onCall, writes := telark(t, "viewer").with("--as-group", "on-call"), func(namespace string) shell { return kubectl(t, namespace).asPrivileged("viewer") }

	telark(t, "viewer").exits(1, "break-glass "+shop+" --reason INC-1", "for members of on-call")
	onCall.exits(1, "break-glass "+shop+" --reason INC-1 --duration 1h", team.name, "not open for more than 30m")
	onCall.exits(1, "break-glass no-"+shop+" --reason INC-1", "not found")
	kubectl(t, home).as(author).do(strict.edit(`{"breakGlass":{"groups":["on-call"]}}`))
	onCall.exits(1, "break-glass "+bank+" --reason INC-1", strict.name, "no plan was opened")
	assert.Empty(t, company.stored().Status.Exceptions)

	onCall.do("break-glass "+shop+" --reason INC-1", "Opened "+company.name, "Opened "+team.name)
	writes(shop).do("create configmap hotfix")
	writes(bank).refused(canary, "Telark protection plan")
	writes(shop).refused("label namespace "+shop+" "+key+"-", "keep-labels")
	kubectl(t, shop).asPrivileged("erin").with("--as-group", "on-call").refused(canary, "Telark protection plan")
	granted := company.stored().Status.Exceptions[0]
	assert.Equal(t, 30*time.Minute, granted.ExpiresAt.Sub(granted.GrantedAt.Time))
	company.announces("BreakGlass", `viewer broke the glass in `+shop)
	team.hasViolations("excepted viewer CREATE ConfigMap/hotfix block-create 1")

	onCall.do("break-glass "+shop+" --end", "Closed "+company.name, "Closed "+team.name)
	writes(shop).refused(canary, "Telark protection plan")
}

func TestAnApproverLimitsAnExceptionAndGrantsItInSeveralPlans(t *testing.T) {
	t.Parallel()
	a, bank := deployApp(t), newNamespace(t)
	spec := planSpec(a.namespace, v1alpha1.BlockAll)
	first := freeze(t, spec)
	spec.Scope.Namespaces = append(spec.Scope.Namespaces, bank)
	second, bob := freeze(t, spec), telark(t, approver)
	both := "except " + first.name + " " + second.name + " --reason INC-2 "

	bob.exits(1, both+"--for-user dave --in "+bank, "the plan does not cover it")
	bob.exits(1, both+"--for-user dave --app nonesuch", "no such application")
	assert.Empty(t, second.stored().Status.Exceptions)
	bob.do(both + "--for-user dave --app " + a.name)
	bob.do(both+"--for-user erin --in "+a.namespace, "in "+a.namespace+" until")
	a.by("dave").do("set image deploy/web server=web:v2")
	a.by("dave").refused(canary, "Telark protection plan")
	a.by("erin").do(canary)
	kubectl(t, bank).asPrivileged("erin").refused(canary, second.name)
	bob.do(both + "--revoke dave")
	a.by("dave").refused("set image deploy/web server=web:v3", "Telark protection plan")
}

func TestOneLineFreezesANamespaceOrPrintsItsPlanForGit(t *testing.T) {
	t.Parallel()
	namespace, p, guarded := newNamespace(t), newPlan(t), labelledNamespace(t, map[string]string{"telark.io/approval": "required"})
	alice := telark(t, author)
	file := telark(t, "nobody").do("freeze " + namespace + " --for 2d --reason INC-3 --allow restart --dry-run -o yaml")
	assert.NotRegexp(t, "status|created", file)
	kubectl(t, home).as(robot).reading(file).do("apply --dry-run=server -f -")
	require.NoError(t, createCanary(t, namespace))

	alice.exits(2, "freeze "+namespace+" --for 2h --reason INC-3 --allow everything", "restart")
	alice.do("freeze "+namespace+" --for 2h --reason 'INC-3: \"payments\"' --name "+p.name, "The plan is active")
	require.ErrorContains(t, createCanary(t, namespace), `INC-3: "payments"`)
	alice.exits(1, "freeze "+guarded+" --for 2h --reason INC-3 --name "+newPlan(t).name, "nothing is frozen yet", "kubectl telark approve")
}
