package integration

import (
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/telark/apiserver/internal/freeze/approval"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

const ownChange = "nobody decides on their own change"

func TestAProductionPlanWaitsForASecondPerson(t *testing.T) {
	t.Parallel()
	namespace := newNamespace(t)
	shop, telark := kubectl(t, namespace), kubectl(t, home)
	end := time.Now().Add(time.Hour).In(time.FixedZone("", 3600))
	p := createPlan(t, between(inProduction(planSpec(namespace, v1alpha1.BlockCreate)), time.Now(), end))

	waiting := p.settles(v1alpha1.PhasePendingApproval)
	assert.True(t, waiting.Status.Approval.Required)
	assert.Equal(t, author, waiting.Status.Approval.RequestedBy)
	assert.Empty(t, waiting.Spec.ApprovalMode, "what is derived stays out of the spec")
	shop.do(canary)

	telark.as(author).refused(p.approval(), "Forbidden", ownChange)
	telark.as(author).refused(p.rejection(), ownChange)
	telark.as(approver).do(p.action("approve", `{"decision":"approve","comment":"fine"}`))

	status := p.settles(v1alpha1.PhaseActive).Status
	assert.Equal(t, []string{approver, approver, "fine"}, []string{status.StartedBy, status.Approval.DecidedBy, status.Approval.Comment})
	assert.Len(t, status.Approval.History, 2)
	shop.refused(canary, "forbidden", p.name, "block-create", end.Format(time.RFC3339))
	assert.Regexp(t, p.name+` +active +enforce +\S+Z/\S+Z +Approved +healthy`, telark.do("get tplan "+p.name))
	telark.awaits("events --for tplan/"+p.name, "Approved by bob")

	assert.Equal(t, "{}", telark.do("get tplan "+p.name+" --subresource=approve -o jsonpath={.spec}"), "a patch must not replay a decision")
	telark.as(otherAuthor).refused(p.approval(), "Conflict", "approved it already")
}

func TestWhatAsksForApproval(t *testing.T) {
	t.Parallel()
	plain, labelled := newNamespace(t), newNamespace(t)
	kubectl(t, home).do("label namespace " + labelled + " telark.io/approval=required")
	for name, c := range map[string]struct {
		namespace, environment string
		mode                   v1alpha1.ApprovalMode
		want                   v1alpha1.PlanPhase
	}{
		"nothing":              {plain, "", "", v1alpha1.PhaseActive},
		"staging":              {plain, "Staging", v1alpha1.ApprovalModeAutomatic, v1alpha1.PhaseActive},
		"production, any case": {plain, "pRODUCTION", "", v1alpha1.PhasePendingApproval},
		"production by id":     {plain, "cat-00002-0001-0001", "", v1alpha1.PhasePendingApproval},
		"approvalMode":         {plain, "Staging", v1alpha1.ApprovalModeRequired, v1alpha1.PhasePendingApproval},
		"a namespace's label":  {labelled, "Development", v1alpha1.ApprovalModeAutomatic, v1alpha1.PhasePendingApproval},
	} {
		t.Run(name, func(t *testing.T) {
			spec := planSpec(c.namespace, v1alpha1.BlockCreate)
			spec.EnvironmentRef, spec.ApprovalMode = c.environment, c.mode
			assert.Equal(t, c.environment, createPlan(t, spec).settles(c.want).Spec.EnvironmentRef)
		})
	}
}

func TestAnEditNeverLiftsAFreeze(t *testing.T) {
	t.Parallel()
	namespace := newNamespace(t)
	shop, telark := kubectl(t, namespace), kubectl(t, home)
	spec := inProduction(planSpec(namespace, v1alpha1.BlockCreate))
	spec.ApprovalMode = v1alpha1.ApprovalModeRequired
	p := freeze(t, spec)

	for _, edit := range []string{
		`{"environmentRef":"Staging","approvalMode":null}`,
		`{"mode":"audit"}`,
		`{"scope":{"namespaces":["elsewhere"]}}`,
		`{"exemptions":{"groups":["system:authenticated"]}}`,
		`{"timeMode":"time_range","timeRange":{"startAt":"2020-01-01T00:00Z","endAt":"2020-01-02T00:00Z"}}`,
	} {
		assert.Contains(t, telark.as(otherAuthor).do(p.edit(edit)), "Warning: this edit needs approval")
		status := p.settles(v1alpha1.PhaseActive).Status
		assert.Equal(t, "EditPending", reasonOf(status.Conditions, "Approved"), edit)
		assert.Equal(t, v1alpha1.ModeEnforce, status.Mode)
		shop.refused(canary, p.name)
		telark.as(author).refused("delete tplan "+p.name, "cannot be deleted")
	}

	telark.as(otherAuthor).refused(p.approval(), ownChange)
	telark.as(approver).do(p.rejection())
	assert.Equal(t, "EditRejected", reasonOf(p.settles(v1alpha1.PhaseActive).Status.Conditions, "Approved"))
	shop.refused(canary, p.name)

	// Her own work was approved, so the first author may decide on someone else's edit.
	telark.as(otherAuthor).do(p.edit(`{"priority":1}`))
	telark.as(author).do(p.approval())
	p.settles(v1alpha1.PhaseTerminated)
	shop.do(canary)
	telark.as(author).do("delete tplan " + p.name)
}

func TestEditsThatAreNotMaterialOrAreTakenBackNeedNoApproval(t *testing.T) {
	t.Parallel()
	telark := kubectl(t, home)
	p := freeze(t, inProduction(planSpec(newNamespace(t), v1alpha1.BlockCreate)))
	before := p.stored().Status

	telark.as(author).do(p.edit(`{"name":"Renamed","tagRefs":["security"],"participantRefs":["dan"]}`))
	after := p.settles(v1alpha1.PhaseActive).Status
	assert.Equal(t, before.Approval.History, after.Approval.History)
	assert.Equal(t, before.RenderedPolicies, after.RenderedPolicies)
	assert.Empty(t, after.Tampering)

	telark.as(author).do(p.edit(`{"description":"a new runbook"}`))
	after = p.settles(v1alpha1.PhaseActive).Status
	assert.Equal(t, before.Approval.History, after.Approval.History)
	assert.Empty(t, after.Tampering)
	assert.ErrorContains(t, createCanary(t, after.Approval.ApprovedSpec.Scope.Namespaces[0]), "a new runbook")

	telark.as(author).do(p.edit(`{"mode":"audit"}`))
	assert.Equal(t, v1alpha1.ApprovalPending, p.settles(v1alpha1.PhaseActive).Status.Approval.State)
	telark.as(author).do(p.edit(`{"mode":"enforce"}`))
	reverted := p.settles(v1alpha1.PhaseActive).Status.Approval
	assert.Equal(t, v1alpha1.ApprovalApproved, reverted.State)
	assert.Equal(t, approver, reverted.DecidedBy)
}

func TestADecisionOnAStaleDigestIsRefused(t *testing.T) {
	t.Parallel()
	telark := kubectl(t, home)
	p := createPlan(t, inProduction(planSpec(newNamespace(t), v1alpha1.BlockCreate)))
	digest := func() string {
		return telark.as(approver).do("get tplan " + p.name + " --subresource=approve -o jsonpath={.status.digest}")
	}
	decide := func(digest string) string { return p.action("approve", `{"decision":"approve","digest":"`+digest+`"}`) }

	reviewed := digest()
	telark.as(author).do(p.edit(`{"mode":"audit"}`))
	telark.as(approver).refused(decide(reviewed), "Conflict", "review it again")
	telark.as(approver).do(decide(digest()))
}

func TestAnEditThatRacesWithAnApprovalIsNeverApprovedByIt(t *testing.T) {
	t.Parallel()
	telark, namespace := kubectl(t, home), unique("absent")
	for round := range 8 {
		p := createPlan(t, inProduction(planSpec(namespace, v1alpha1.BlockCreate)))
		var (
			wg                   sync.WaitGroup
			answer               string
			editErr, approvalErr error
		)
		wg.Go(func() { answer, approvalErr = telark.as(otherAuthor).try(p.approval()) })
		if round == 0 {
			wg.Wait() // One round in which the approval must win.
			require.NoError(t, approvalErr, answer)
		}
		wg.Go(func() { _, editErr = telark.as(otherAuthor).try(p.edit(`{"mode":"audit"}`)) })
		wg.Wait()
		require.NoError(t, editErr)

		stored := p.stored()
		assert.False(t, approval.SpecIsEffective(stored))
		if approved := stored.Status.Approval.ApprovedSpec; approvalErr == nil {
			require.NotNil(t, approved)
			assert.Equal(t, v1alpha1.ModeEnforce, approved.Mode, "the approval covers the spec from before the edit")
		} else {
			assert.Regexp(t, ownChange+"|edited during this request", answer)
			assert.Nil(t, approved)
		}
	}
}

func TestRejectingAFirstRequestCancelsThePlanAndReactivatingAsksAgain(t *testing.T) {
	t.Parallel()
	namespace := newNamespace(t)
	telark, spec := kubectl(t, home), inProduction(planSpec(namespace, v1alpha1.BlockCreate))
	p := createPlan(t, spec)
	reactivate := p.action("reactivate", `{"reason":"try again"}`)
	telark.as(author).refused(reactivate, "has not ended")

	telark.as(approver).do(p.rejection())
	assert.Equal(t, "Rejected by bob: not now", p.settles(v1alpha1.PhaseCanceled).Status.Reason)
	spec.Priority = new(int32(5))
	assert.Contains(t, telark.as(robot).apply(p.manifest(spec)), "stays so until it is reactivated")
	p.settles(v1alpha1.PhaseCanceled)
	telark.as(approver).refused(p.approval(), "reactivate it")

	telark.as(otherAuthor).do(reactivate)
	p.settles(v1alpha1.PhasePendingApproval)
	telark.as(otherAuthor).refused(p.approval(), ownChange)
	telark.as(author).refused(p.approval(), ownChange)
	p.approve()
	p.settles(v1alpha1.PhaseActive)

	p.cancel()
	assert.Equal(t, approver, p.stored().Status.TerminatedBy)
	kubectl(t, namespace).do(canary)
	telark.as(author).do(reactivate)
	p.settles(v1alpha1.PhasePendingApproval)
	kubectl(t, namespace).do(canary)
}

func TestAnApprovedPlanCannotBeDeletedByAnyPath(t *testing.T) {
	t.Parallel()
	namespace, telark := newNamespace(t), kubectl(t, home)
	p := freeze(t, inProduction(planSpec(namespace, v1alpha1.BlockCreate)))

	telark.refused("delete tplan "+p.name, "Forbidden", "--subresource=cancel")
	telark.refused("delete --raw /apis/telark.io/v1beta1/namespaces/telark/protectionplans?fieldSelector=metadata.name%3D"+p.name, "cannot be deleted")
	for _, version := range []string{"v1alpha1", "v1beta1"} {
		telark.as("system:serviceaccount:kube-system:generic-garbage-collector").
			refused("delete protectionplans."+version+".telark.io "+p.name, "cannot be deleted")
	}
	kubectl(t, namespace).refused(canary, p.name)
	p.cancel()
	telark.as(robot).do("delete tplan " + p.name)
}

func TestAPlanThatIsBeingDeletedCannotBeApproved(t *testing.T) {
	t.Parallel()
	telark := kubectl(t, home)
	p := createPlan(t, inProduction(planSpec(newNamespace(t), v1alpha1.BlockCreate)))
	telark.do(`patch tplan ` + p.name + ` --type=merge -p '{"metadata":{"finalizers":["example.com/hold"]}}'`)
	telark.do("delete --wait=false tplan " + p.name)
	telark.as(approver).refused(p.approval(), "being deleted")
	telark.do(`patch tplan ` + p.name + ` --type=merge -p '{"metadata":{"finalizers":null}}'`)
}

func TestTheAuthorsAnnotationOnlyAddsEditors(t *testing.T) {
	t.Parallel()
	telark, p := kubectl(t, home), newPlan(t)
	manifest := p.manifest(inProduction(planSpec(newNamespace(t), v1alpha1.BlockCreate)))
	telark.as(robot).apply(strings.Replace(manifest, `"metadata":{`, `"metadata":{"annotations":{"telark.io/authors":"dan, Alice"},`, 1))
	telark.as(author).refused(p.approval(), ownChange)

	telark.as(robot).do("annotate --overwrite tplan " + p.name + " telark.io/authors=carol")
	telark.as(robot).do("annotate tplan " + p.name + " telark.io/authors-")
	telark.do("annotate tplan " + p.name + ` internal.telark.io/edits={"editors":{}}`)
	assert.NotContains(t, telark.do("get tplan -o yaml "+p.name), "internal.telark.io")
	telark.as(author).refused(p.approval(), ownChange)
	telark.as(otherAuthor).refused(p.approval(), ownChange)
	p.approve()
}

func TestANamespacesLabelNeitherLiftsNorUnlocksAFreeze(t *testing.T) {
	t.Parallel()
	namespace, telark := newNamespace(t), kubectl(t, home)
	p := freeze(t, planSpec(namespace, v1alpha1.BlockCreate))

	telark.do("label namespace " + namespace + " telark.io/approval=required")
	p.awaits(func(c *assert.CollectT, got *v1alpha1.ProtectionPlan) {
		assert.Equal(c, v1alpha1.ApprovalPending, got.Status.Approval.State)
	})
	kubectl(t, namespace).refused(canary, p.name)

	p.approve()
	telark.do("label namespace " + namespace + " telark.io/approval-")
	telark.as(author).do(p.edit(`{"mode":"audit"}`))
	assert.Equal(t, v1alpha1.ApprovalPending, p.settles(v1alpha1.PhaseActive).Status.Approval.State)
	kubectl(t, namespace).refused(canary, p.name)
}

func TestACoveredNamespaceCannotBeExcluded(t *testing.T) {
	namespace, telark := newNamespace(t), kubectl(t, home)
	p := freeze(t, inProduction(planSpec(namespace, v1alpha1.BlockCreate)))
	exclude := `patch tcfg default --dry-run=server --type=merge -p '{"spec":{"excludedNamespaces":["` + namespace + `"]}}'`

	telark.as(author).do(p.edit(`{"scope":{"namespaces":["elsewhere"]}}`))
	telark.refused(exclude, "spec.excludedNamespaces", p.name)
	p.cancel()
	telark.do(exclude)
}

func TestEachRoleHasItsOwnRights(t *testing.T) {
	t.Parallel()
	rights := map[string][]string{
		"list tplan":                           {"viewer", "only-author", approver, "operator", robot},
		"create tplan":                         {"only-author", robot},
		"patch tplan --subresource=approve":    {approver},
		"patch tplan --subresource=cancel":     {approver},
		"patch tplan --subresource=exceptions": {approver},
		"patch tplan --subresource=reactivate": {"only-author", approver},
		"patch tapp --subresource=rollback":    {"operator"},
		"update tcfg":                          {robot},
		"list tsess":                           {},
		"get secrets":                          {},
	}
	for right, holders := range rights {
		var allowed []string
		for _, user := range []string{"viewer", "only-author", approver, "operator", robot} {
			if _, err := kubectl(t, home).as(user).try("auth can-i " + right); err == nil {
				allowed = append(allowed, user)
			}
		}
		assert.ElementsMatch(t, holders, allowed, right)
	}
}

func TestActionsTakeEveryVerbAndHonourDryRun(t *testing.T) {
	t.Parallel()
	bob := kubectl(t, home).as(approver)
	p := createPlan(t, inProduction(planSpec(newNamespace(t), v1alpha1.BlockCreate)))
	url := " -f - --raw /apis/telark.io/v1beta1/namespaces/telark/protectionplans/" + p.name
	body := func(kind, spec string) shell {
		return bob.reading(`{"apiVersion":"telark.io/v1beta1","kind":"` + kind + `","metadata":{"name":"` + p.name + `"},"spec":` + spec + `}`)
	}
	untouchedBy := func(phase v1alpha1.PlanPhase, dryRuns func()) {
		before := p.settles(phase).ResourceVersion
		dryRuns()
		assert.Equal(t, before, p.stored().ResourceVersion)
	}

	untouchedBy(v1alpha1.PhasePendingApproval, func() {
		assert.Equal(t, "approved", bob.do(p.approval()+" --dry-run=server -o jsonpath={.status.state}"))
		body("PlanApproval", `{"decision":"reject"}`).do("create" + url + "/approve?dryRun=All")
		body("PlanAction", `{}`).do("replace" + url + "/cancel?dryRun=All")
		bob.refused(p.action("approve", `{"decision":"yes"}`), "spec.decision", `"approve", "reject"`)
		bob.refused(p.action("approve", `{"decision":"approve","digets":"x"}`), "digets")
		bob.refused(p.action("cancel", `{"reason":"`+strings.Repeat("é", 501)+`"}`), "spec.reason", "500")
	})
	body("PlanApproval", `{"decision":"approve"}`).do("create" + url + "/approve")
	p.settles(v1alpha1.PhaseActive)
	body("PlanAction", `{"reason":"over"}`).do("replace" + url + "/cancel")
	untouchedBy(v1alpha1.PhaseCanceled, func() { bob.do(p.action("reactivate", `{}`) + " --dry-run=server") })
}
