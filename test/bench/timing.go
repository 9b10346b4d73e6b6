package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

// timing measures how soon a freeze starts, ends and is repaired.
func (b *bench) timing() {
	b.approvals()
	b.repairs()
	b.edges()
}

// approvals starts the subject and its baseline at the same moment on the same cluster, since
// kube-apiserver loads policies once a second and that would otherwise be all that is measured.
func (b *bench) approvals() {
	config := rest.CopyConfig(b.telark.Config)
	config.Impersonate = rest.ImpersonationConfig{UserName: "approver", Groups: []string{"system:masters"}}
	approver, samples := clientFor(config), max(5, size(b, 40))
	var times [2]series
	for i := range samples {
		namespaces := []string{fmt.Sprint("approved-", i), fmt.Sprint("by-hand-", i)}
		plan := planFor(namespaces[0])
		plan.Spec.ApprovalMode = v1alpha1.ApprovalModeRequired
		check(errors.Join(b.telark.Create(b.ctx, namespace(namespaces[0])), b.telark.Create(b.ctx, namespace(namespaces[1])), b.telark.Create(b.ctx, plan)))
		b.pause(200*time.Millisecond + rand.N(time.Second))
		start := time.Now()
		b.each(0, 2, func(side int) (err error) {
			if side == 0 {
				err = approver.SubResource("approve").Create(b.ctx, plan, &v1beta1.PlanApproval{Spec: v1beta1.PlanApprovalSpec{Decision: v1beta1.DecisionApprove}})
			} else {
				err = b.policyByHand(b.telark, namespaces[1], "false")
			}
			for refused := false; err == nil && !refused; time.Sleep(10 * time.Millisecond) {
				refused, err = b.refuses(b.telark, namespaces[side])
			}
			times[side].add(time.Since(start))
			return err
		})
	}
	r := newRow("Approval to first refusal", "ms", times[0], times[1])
	b.record(r.wants("at most 100 ms more", r.Value <= *r.Baseline+100))
}

func (b *bench) repairs() {
	b.calm()
	var policies admissionv1.ValidatingAdmissionPolicyList
	check(b.telark.List(b.ctx, &policies, client.HasLabels{"telark.io/protection-plan"}))
	events := must(b.telark.Watch(b.ctx, &admissionv1.ValidatingAdmissionPolicyList{}, &client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: policies.ResourceVersion}}))
	defer events.Stop()
	var times series
	for _, policy := range policies.Items {
		times.time(func() {
			check(b.telark.Delete(b.ctx, &policy))
			for event := range events.ResultChan() {
				if event.Type == watch.Added {
					return
				}
			}
			check(errors.New("the watch of the policies ended"))
		})
		b.pause(300 * time.Millisecond)
	}
	b.record(newRow("Deleted policy to recreated", "ms", times, nil).under(200))
}

// edges opens and closes many windows at once, and asks of each how it stands from the moment that counts.
func (b *bench) edges() {
	plans := size(b, 100)
	opens := time.Now().Add(15 * time.Second).Truncate(time.Second)
	closes := opens.Add(12 * time.Second)
	name := func(i int) string { return fmt.Sprint("edge-", i) }
	b.each(0, plans, func(i int) error {
		plan := planFor(name(i))
		plan.Spec.TimeMode, plan.Spec.TimeRange = v1alpha1.TimeModeTimeRange, &v1alpha1.TimeRange{StartAt: opens.Format(time.RFC3339), EndAt: closes.Format(time.RFC3339)}
		return errors.Join(b.telark.Create(b.ctx, namespace(name(i))), b.telark.Create(b.ctx, plan))
	})
	// A sweep takes time, so the first is made ahead of the edge: a window that is open then is not late.
	late := b.sweep(plans, name, opens.Add(-500*time.Millisecond), true)
	early := b.sweep(plans, name, closes.Add(-500*time.Millisecond), false)
	var openedLate, closedEarly float64
	var closing series
	for i := range plans {
		if late[i].lastOther.After(opens) {
			openedLate++
		}
		if early[i].answered.Before(closes) {
			closedEarly++
		}
		closing.add(early[i].answered.Sub(closes))
	}
	b.record(newRow(fmt.Sprintf("Of %d windows at once, opened late", plans), "", series{openedLate}, nil).wants("none", openedLate == 0))
	b.record(newRow(fmt.Sprintf("Of %d windows at once, closed early", plans), "", series{closedEarly}, nil).wants("none", closedEarly == 0))
	r := newRow("From their end until the last lets a write through", "ms", closing, nil)
	r.Value = slices.Max(closing)
	b.record(r.under(2000))
}

// A sighting brackets the moment at which a namespace changed: the last request that found it as it
// was had been sent at lastOther, and the first that did not came back at answered.
type sighting struct{ lastOther, answered time.Time }

// sweep probes the namespaces in turn, from a given time, until each refuses or each admits.
func (b *bench) sweep(count int, name func(int) string, from time.Time, refused bool) []sighting {
	b.pause(time.Until(from))
	sightings := make([]sighting, count)
	for ; slices.ContainsFunc(sightings, func(s sighting) bool { return s.answered.IsZero() }); b.pause(50 * time.Millisecond) {
		for i := range sightings {
			if sent := time.Now(); !sightings[i].answered.IsZero() {
				continue
			} else if must(b.refuses(b.telark, name(i))) == refused {
				sightings[i].answered = time.Now()
			} else {
				sightings[i].lastOther = sent
			}
		}
	}
	return sightings
}
