package main

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

// longNames returns distinct names of one length.
func longNames(prefix string, count, length int) (names []string) {
	for i := range count {
		name := fmt.Sprintf("%s%03d", prefix, i)
		names = append(names, name+strings.Repeat("x", length-len(name)))
	}
	return names
}

// largestSpecs returns one spec for each type of scope. Every list has its maximum length plus more.
func largestSpecs(more int) []v1alpha1.ProtectionPlanSpec {
	spec := v1alpha1.ProtectionPlanSpec{
		Mode: v1alpha1.ModeEnforce, TimeMode: v1alpha1.TimeModeRecurring, Recurrence: &v1alpha1.Recurrence{TimeZone: "Europe/Berlin"},
		ParticipantRefs: longNames("p", 200+more, 253),
		Exemptions: &v1alpha1.PlanExemptions{
			Users: longNames("u", 50+more, 253), Groups: longNames("g", 50+more, 253),
			ServiceAccounts: longNames(strings.Repeat("n", 63)+"/s", 50+more, 317),
		},
		Policies: []v1alpha1.PlanPolicy{
			{TemplateID: v1alpha1.BlockImageTypes, Params: &v1alpha1.PolicyParams{ImagePatterns: longNames("*i*", 50+more, 255)}},
			{TemplateID: v1alpha1.BlockImageTags, Params: &v1alpha1.PolicyParams{Tags: append(longNames("t", 49+more, 128), "frozen")}},
		},
	}
	for _, id := range []v1alpha1.TemplateID{
		v1alpha1.BlockUpdate, v1alpha1.BlockDelete, v1alpha1.BlockReplicaScaling, v1alpha1.BlockStorageChanges, v1alpha1.BlockCreate,
		v1alpha1.BlockConfigSecretResourceChanges, v1alpha1.BlockWorkloadConfigMountChanges, v1alpha1.BlockOperatorUpgrades,
	} {
		spec.Policies = append(spec.Policies, v1alpha1.PlanPolicy{TemplateID: id})
	}
	for hour := range 20 + more {
		spec.Recurrence.Windows = append(spec.Recurrence.Windows, v1alpha1.RecurringWindow{Cron: fmt.Sprintf("0 %d * * *", hour), Duration: "6h"})
	}
	byNamespace, byApplication, kinds := spec, spec, longNames("K", 50+more, 63)
	byNamespace.Scope = v1alpha1.PlanScope{
		Type: v1alpha1.ScopeNamespaces, Namespaces: append(longNames("n", 499+more, 63), "largest-0"), Exclusions: &v1alpha1.ScopeExclusions{Kinds: kinds},
	}
	byApplication.Scope = v1alpha1.PlanScope{
		Type: v1alpha1.ScopeApplications, ApplicationRefs: append(longNames("a", 199+more, 253), "largest-1"), Exclusions: &v1alpha1.ScopeExclusions{Kinds: kinds},
	}
	for _, name := range longNames("r", 200+more, 253) {
		exclusions := byApplication.Scope.Exclusions
		exclusions.Resources = append(exclusions.Resources, v1alpha1.ResourceRef{Namespace: name[:63], Kind: kinds[0], Name: name})
	}
	return []v1alpha1.ProtectionPlanSpec{byNamespace, byApplication}
}

func (b *bench) largestPlan() {
	for i, spec := range largestSpecs(0) {
		name := fmt.Sprint("largest-", i)
		check(errors.Join(b.telark.Create(b.ctx, namespace(name)), b.telark.Create(b.ctx, workload(name, name, "web:0"))))
		b.awaitApplication(name, snapshotted)

		plan := planFor(name)
		plan.Spec = largestSpecs(1)[i]
		err := b.telark.Create(b.ctx, plan)
		for _, list := range []string{
			[]string{"namespaces", "applicationRefs"}[i], []string{"kinds", "resources"}[i],
			"participantRefs", "users", "groups", "serviceAccounts", "imagePatterns", "tags", "windows",
		} {
			refusedWith(list+": Too many", err)
		}
		plan.Spec = spec
		check(b.telark.Create(b.ctx, plan))
		b.awaitPlans(v1alpha1.PhaseActive, 1)
		refusedWith("Telark protection plan", b.setImage(b.telark, name, name, frozenImage))
		if i == 0 {
			b.mostEvidence(plan)
		}
		check(b.telark.Delete(b.ctx, plan))
	}
}

// mostEvidence fills a plan's exceptions, and its violations.
func (b *bench) mostEvidence(plan *v1beta1.ProtectionPlan) {
	holders := longNames("e", 21, 253)
	b.telark.Controllers.Stop() // Otherwise the controllers would install new policies after each grant.
	grant := func(user string) error {
		return b.telark.SubResource("exceptions").Create(b.ctx, plan, &v1beta1.PlanException{Spec: v1beta1.PlanExceptionSpec{User: user, Reason: strings.Repeat("r", 500)}})
	}
	for _, user := range holders[:20] {
		check(grant(user))
	}
	refusedWith("which is the limit", grant(holders[20]))
	check(b.telark.Controllers.Start(b.ctx))
	b.awaitPlans(v1alpha1.PhaseActive, 1)
	config := rest.CopyConfig(b.telark.Config)
	config.Impersonate = rest.ImpersonationConfig{UserName: holders[19], Groups: []string{"system:masters"}}
	check(clientFor(config).Create(b.ctx, workload(plan.Name, "excepted", frozenImage), client.DryRunAll))

	b.each(0, 501, func(i int) error {
		if b.telark.Create(b.ctx, workload(plan.Name, fmt.Sprint("refused-", i), "web:0")) == nil {
			return errors.New("a frozen write was not refused")
		}
		return nil
	})
	b.until("500 violations, and a count of the rest", time.Second, func() bool {
		var report v1beta1.PlanReport
		check(b.telark.SubResource("report").Get(b.ctx, plan, &report))
		return len(report.Violations) == 500 && report.Dropped["violations"] > 0
	})
}
