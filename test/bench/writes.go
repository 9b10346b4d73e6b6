package main

import (
	"errors"
	"fmt"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

const covered, uncovered = "ns-0", "uncovered"

// writes measures how much Telark slows down other writes to the cluster.
func (b *bench) writes() {
	b.createWorkloads()
	b.compareWrites("Write with default values and no plan", covered, 1.25, b.webhookByHand)
	few := size(b, 100)
	b.besideScheduled(few)

	b.activate(0, few)
	policies := func() func() { return b.policiesByHand(0, few) }
	b.withoutObserver(func() {
		b.compareWrites(fmt.Sprintf("Write under one of %d plans, observer off", few), covered, 1.15, policies)
	})
	b.compareWrites(fmt.Sprintf("Write under one of %d plans, observer on", few), covered, 1.5, policies, b.webhookByHand)
	b.refusals(few)
}

func (b *bench) createWorkloads() {
	for _, c := range []*cluster{b.telark, b.bare} {
		for _, name := range []string{covered, uncovered} {
			check(errors.Join(c.Create(b.ctx, namespace(name)), c.Create(b.ctx, workload(name, "web", "web:0"))))
		}
	}
}

// wide measures one full freeze of many namespaces. Only an exempt user can write under it.
func (b *bench) wide() {
	b.createWorkloads()
	count, production := size(b, 1000), map[string]string{"env": "production"}
	for _, c := range []*cluster{b.telark, b.bare} {
		b.each(1, count, func(i int) error {
			selected := namespace(fmt.Sprint("ns-", i))
			selected.Labels = production
			return c.Create(b.ctx, selected)
		})
		check(c.Patch(b.ctx, namespace(covered), client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"labels":{"env":"production"}}}`))))
	}
	plan := planFor("wide")
	plan.Spec.Scope = v1alpha1.PlanScope{Type: v1alpha1.ScopeNamespaces, NamespaceSelector: &metav1.LabelSelector{MatchLabels: production}}
	plan.Spec.Policies = []v1alpha1.PlanPolicy{{TemplateID: v1alpha1.BlockAll}}
	plan.Spec.Exemptions = &v1alpha1.PlanExemptions{Users: []string{"admin"}}
	check(b.telark.Create(b.ctx, plan))
	b.awaitPlans(v1alpha1.PhaseActive, 1)
	b.withoutObserver(func() {
		b.compareWrites(fmt.Sprintf("Write under one block-all plan that selects %d namespaces, observer off", count), covered, 1.15,
			func() func() { return b.freezeByHand(production) })
	})
}

// many measures a cluster with very many plans, and then the speed of Telark's own API.
func (b *bench) many() {
	b.createWorkloads()
	many := size(b, 1000)
	b.activate(0, many)
	b.each(0, many, func(i int) error { return b.policyByHand(b.bare, fmt.Sprint("ns-", i), "true") })
	b.withoutObserver(func() { b.compareWrites(fmt.Sprintf("Write beside %d plans, observer off", many), uncovered, 1.1) })
	b.versions(many)
}

// besideScheduled measures what the policies cost that wait for the clock.
func (b *bench) besideScheduled(count int) {
	start := time.Now().Add(time.Hour)
	planOf := func(i int) *v1beta1.ProtectionPlan {
		plan := planFor(fmt.Sprint("later-", i))
		plan.Spec.TimeMode = v1alpha1.TimeModeTimeRange
		plan.Spec.TimeRange = &v1alpha1.TimeRange{StartAt: start.Format(time.RFC3339), EndAt: start.Add(time.Hour).Format(time.RFC3339)}
		return plan
	}
	b.say("Scheduling %d plans", count)
	b.each(0, count, func(i int) error { return b.telark.Create(b.ctx, planOf(i)) })
	b.awaitPlans(v1alpha1.PhaseScheduled, count)
	b.withoutObserver(func() {
		b.compareWrites(fmt.Sprintf("Write beside %d plans that are scheduled within the hour, observer off", count), uncovered, 1.15,
			func() func() { return b.policiesByHand(0, count) })
	})
	b.each(0, count, func(i int) error { return b.telark.Delete(b.ctx, planOf(i)) })
}

func (b *bench) activate(from, to int) {
	b.say("Activating %d plans", to)
	b.each(from, to, func(i int) error { return b.telark.Create(b.ctx, planFor(fmt.Sprint("ns-", i))) })
	b.awaitPlans(v1alpha1.PhaseActive, to)
}

func (b *bench) withoutObserver(measure func()) {
	var observer admissionv1.MutatingWebhookConfiguration
	check(b.telark.Get(b.ctx, client.ObjectKey{Name: "telark-observer"}, &observer))
	check(b.telark.Delete(b.ctx, &observer))
	measure()
	observer.ResourceVersion, observer.UID = "", ""
	check(b.telark.Create(b.ctx, &observer))
}

// inTurns times the subject and the baseline, with each going first half of the time.
// It pauses before each request, so that the controllers' reaction to the previous one does not slow it down.
func (b *bench) inTurns(name string, samples int, subject, baseline func(i int)) row {
	b.calm()
	b.profile(name)
	const warmUp = 10
	var times [2]series
	for i := range warmUp + samples {
		for _, side := range []int{i % 2, 1 - i%2} {
			b.pause(15 * time.Millisecond)
			times[side].time(func() { []func(int){subject, baseline}[side](i) })
		}
	}
	return newRow(name, "ms", times[0][warmUp:], times[1][warmUp:])
}

// compareWrites records how a write compares with one on the bare cluster, and then with one on the floor.
func (b *bench) compareWrites(name, namespace string, factor float64, floor ...floorPart) {
	write := func(c *cluster) func(int) {
		return func(i int) { check(b.setImage(c, namespace, "web", fmt.Sprint("web:", i+1))) }
	}
	compare := func() row { return b.inTurns(name, size(b, 600), write(b.telark), write(b.bare)) }
	b.record(b.withFloor(compare().atMostTimes(factor), compare, floor...))
}
