package main

import (
	"errors"
	"fmt"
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
	b.edges()
	b.approvals()
	b.repairs()
}

// approvals starts the subject and its baseline at the same moment on the same cluster. kube-apiserver loads policies
// once a second, and that wait would otherwise dominate the comparison.
func (b *bench) approvals() {
	b.calm()
	config := rest.CopyConfig(b.telark.Config)
	config.Impersonate = rest.ImpersonationConfig{UserName: "approver", Groups: []string{"system:masters"}}
	approver, samples := clientFor(config), max(5, size(b, 40))
	var times [2]series
	for i := range samples {
		namespaces := []string{fmt.Sprint("approved-", i), fmt.Sprint("by-hand-", i)}
		plan := planFor(namespaces[0])
		plan.Spec.ApprovalMode = v1alpha1.ApprovalModeRequired
		check(errors.Join(b.telark.Create(b.ctx, namespace(namespaces[0])), b.telark.Create(b.ctx, namespace(namespaces[1])), b.telark.Create(b.ctx, plan)))
		// The last sample ended just after kube-apiserver loaded policies.
		// Spread the samples evenly over that one-second cycle.
		b.pause(200*time.Millisecond + time.Second*time.Duration(i)/time.Duration(samples))
		start := time.Now()
		b.each(0, 2, func(side int) (err error) {
			if side == 0 {
				err = approver.SubResource("approve").Create(b.ctx, plan, &v1beta1.PlanApproval{Spec: v1beta1.PlanApprovalSpec{Decision: v1beta1.DecisionApprove}})
			} else {
				err = b.policyByHand(b.telark, namespaces[1], "false")
			}
			for refused := false; err == nil && !refused; time.Sleep(20 * time.Millisecond) {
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

// edges opens and closes many windows at once, and checks whether any opens late or closes early.
func (b *bench) edges() {
	plans := size(b, 100)
	opens := time.Now().Add(15 * time.Second).Truncate(time.Second)
	closes := opens.Add(20 * time.Second)
	name := func(i int) string { return fmt.Sprint("edge-", i) }
	b.profile("Opening windows")
	b.each(0, plans, func(i int) error {
		plan := planFor(name(i))
		plan.Spec.TimeMode, plan.Spec.TimeRange = v1alpha1.TimeModeTimeRange, &v1alpha1.TimeRange{StartAt: opens.Format(time.RFC3339), EndAt: closes.Format(time.RFC3339)}
		return errors.Join(b.telark.Create(b.ctx, namespace(name(i))), b.telark.Create(b.ctx, plan))
	})
	// Probing all plans takes time, so start before the windows open. A plan that already refuses then is not late.
	b.pause(time.Until(opens.Add(-500 * time.Millisecond)))
	var late, early float64
	for i := range plans {
		if sent := time.Now(); !must(b.refuses(b.telark, name(i))) {
			if b.pause(time.Until(opens)); sent.After(opens) || !must(b.refuses(b.telark, name(i))) {
				late++
			}
		}
	}

	// Probe only the namespace whose binding is deleted last. Probing all of them would slow down the closing.
	var bindings admissionv1.ValidatingAdmissionPolicyBindingList
	check(b.telark.List(b.ctx, &bindings, client.Limit(1)))
	events := must(b.telark.Watch(b.ctx, &bindings, &client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: bindings.ResourceVersion}}))
	defer events.Stop()
	var last string
	for unbound := 0; unbound < plans; {
		event, open := <-events.ResultChan()
		if !open {
			check(errors.New("the watch of the bindings ended"))
		}
		if binding, ok := event.Object.(*admissionv1.ValidatingAdmissionPolicyBinding); ok && event.Type == watch.Deleted && !isStandby(binding) {
			if unbound, last = unbound+1, binding.Labels["telark.io/protection-plan"]; time.Now().Before(closes) {
				early++
			}
		}
	}
	b.until("the last window to close", 20*time.Millisecond, func() bool { return !must(b.refuses(b.telark, last)) })
	var closing series
	closing.add(time.Since(closes))
	b.record(newRow(fmt.Sprintf("Of %d windows at once, opened late", plans), "", series{late}, nil).wants("none", late == 0))
	b.record(newRow(fmt.Sprintf("Of %d windows at once, closed early", plans), "", series{early}, nil).wants("none", early == 0))
	b.record(newRow("From their end until the last lets a write through", "ms", closing, nil).under(1500))
}

// isStandby recognizes the binding for a window that is still to come, which the open window's binding replaces.
func isStandby(binding *admissionv1.ValidatingAdmissionPolicyBinding) bool {
	clock := binding.Spec.ParamRef
	return clock != nil && *clock.ParameterNotFoundAction == admissionv1.AllowAction
}
