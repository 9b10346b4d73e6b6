package integration

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

func forbiddingTheTagBad(namespace string) v1alpha1.ProtectionPlanSpec {
	spec := planSpec(namespace, v1alpha1.BlockImageTags)
	spec.Policies[0].Params = &v1alpha1.PolicyParams{Tags: []string{"bad"}}
	return spec
}

func (a app) web() *appsv1.Deployment {
	return &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: a.namespace, Name: "web"}}
}

// holdsToAccount waits until these are the changes in a plan's report that the plan forbids, as user and authority.
func (p plan) holdsToAccount(want ...string) {
	p.t.Helper()
	p.reports(func(c *assert.CollectT, r *v1beta1.PlanReport) {
		var got []string
		for _, row := range r.Changes {
			if row.Contradicts {
				got = append(got, row.ChangedBy+" against")
			} else if row.Authority != "" {
				got = append(got, row.ChangedBy+" "+row.Authority)
			}
		}
		assert.ElementsMatch(c, want, got)
	})
}

func TestNobodyAnswersToAPlanForTheWriteJustBeforeTheirs(t *testing.T) {
	t.Parallel()
	a := deployApp(t)
	enforcing, auditing := forbiddingTheTagBad(a.namespace), forbiddingTheTagBad(a.namespace)
	auditing.Mode = v1alpha1.ModeAudit
	p, audit := freeze(t, enforcing), freeze(t, auditing)
	granted := p.except(`{"user":"erin","duration":"30m","reason":"hotfix"}`)

	require.NoError(t, a.merges("erin", a.web(), `{"spec":`+withImage("web:bad")+`}`))
	require.NoError(t, a.merges("frank", a.web(), `{"spec":{"replicas":5}}`))

	p.holdsToAccount("erin exception " + granted.ID)
	audit.holdsToAccount("erin against")
	a.finds("changed-against-plan")
	telark(t, "viewer").do("insights "+a.name, "by erin, is against the plan "+audit.name)
	assert.Regexp(t, `frank .*replicas changed from 2 to 5\.`, telark(t, "viewer").do("report "+p.name))
}

func TestANewApplicationsFirstEntryNamesWhoeverWroteItAgainstAPlan(t *testing.T) {
	t.Parallel()
	a := newApp(t)
	auditing := forbiddingTheTagBad(a.namespace)
	auditing.Mode = v1alpha1.ModeAudit
	audit := freeze(t, auditing)

	a.creates("dan", `{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, labels: {app: APP}}, spec: {selector: {matchLabels: {app: APP}},
  template: {metadata: {labels: {app: APP}}, spec: {containers: [{name: web, image: "web:v1"}]}}}}`)
	require.NoError(t, a.merges("erin", a.web(), `{"spec":`+withImage("web:bad")+`}`))

	audit.holdsToAccount("erin against")
	telark(t, "viewer").do("changes --by erin --in "+a.namespace, a.name)
}

func TestAPatchThatKubeAPIServerRetriesCountsOnce(t *testing.T) {
	t.Parallel()
	const writes = 10
	a := deployApp(t)
	p := freeze(t, planSpec(a.namespace, v1alpha1.BlockUpdate))
	p.except(`{"user":"erin","duration":"30m","reason":"hotfix"}`)

	// Each starts a rollout, whose status updates conflict with the next.
	for i := range writes {
		written, cached := a.web(), a.web()
		require.NoError(t, a.merges("erin", written, `{"spec":`+withImage(fmt.Sprint("web:", i%2))+`}`))
		// A patch is first tried on the cached object. If that lacked this write, the next would conflict on more than the status.
		eventually(t, func(c *assert.CollectT) {
			fromCache := &client.GetOptions{Raw: &metav1.GetOptions{ResourceVersion: "0"}}
			require.NoError(c, admin.Get(t.Context(), client.ObjectKeyFromObject(cached), cached, fromCache))
			assert.Equal(c, written.Generation, cached.Generation)
		})
	}
	a.by("erin").do("label service web last=write")
	p.hasViolations(fmt.Sprint("excepted erin UPDATE Deployment/web block-update ", writes), "excepted erin UPDATE Service/web block-update 1")
}

func TestWhyBlamesTheChangeOfACustomResourceThatFitsTheFailure(t *testing.T) {
	t.Parallel()
	installCRD(t, "operators.example.com", "v1", "Database", "databasen")
	a := newApp(t)
	owners := a.operated("Database", "databasen", "[]", `{version: "15", replicas: 1}`)
	a.child(owners, "db:15")
	a.hasReason(v1alpha1.ConditionOwnerTracked, "Tracked")
	a.synced()

	a.by("erin").do(`patch databasen main --type=merge -p '{"spec":{"version":"broken"}}'`)
	a.by("frank").do(`patch databasen main --type=merge -p '{"spec":{"replicas":3}}'`)
	a.child(owners, "db:broken")
	a.finds("image-pull")
	telark(t, "viewer").do("why "+a.name, "by erin (Database main: version changed from 15 to broken)")
}

// It stops the author log for everyone, so it runs alone.
func TestAnExceptedWriteIsNotHeldAgainstThePlanBecauseItsRecordIsLate(t *testing.T) {
	a := deployApp(t)
	p := freeze(t, planSpec(a.namespace, v1alpha1.BlockUpdate))
	granted := p.except(`{"user":"erin","duration":"30m","reason":"hotfix"}`)
	cluster := kubectl(t, home)
	cluster.apply(fmt.Sprintf(`---
{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: %[1]s}, spec: {
  matchConstraints: {
    objectSelector: {matchLabels: {telark.io/ledger: authors}},
    resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [configmaps], operations: [CREATE, UPDATE]}]},
  validations: [{expression: "false", message: stalled by %[1]s}]}}
---
{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: %[1]s}, spec: {
  policyName: %[1]s, validationActions: [Deny]}}`, a.name))
	unstall := func() {
		cluster.do("delete --ignore-not-found validatingadmissionpolicybinding,validatingadmissionpolicy " + a.name)
	}
	t.Cleanup(unstall)
	cluster.reading(`{apiVersion: v1, kind: ConfigMap, metadata: {name: probe, labels: {telark.io/ledger: authors}}}`).
		awaits("create --dry-run=server -f -", "stalled by")

	require.NoError(t, a.merges("erin", a.web(), `{"spec":`+withImage("web:v2")+`}`))
	eventually(t, func(c *assert.CollectT) { // Eight batches take longer than an entry waits outside a freeze.
		assert.GreaterOrEqual(c, strings.Count(read(t, box.Controllers.Log), "stalled by "+a.name), 8)
	})
	unstall()
	p.holdsToAccount("erin exception " + granted.ID)
}
