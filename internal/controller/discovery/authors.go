package discovery

import (
	"context"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apiserver/pkg/authentication/user"

	"github.com/telark/apiserver/internal/controller/discovery/informers"
	"github.com/telark/apiserver/internal/freeze/verdict"
	"github.com/telark/apiserver/internal/history/authorlog"
	"github.com/telark/apiserver/internal/history/change"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

const (
	// ledgerPatience is how long discovery waits after a write for its record in the author log.
	ledgerPatience = 1250 * time.Millisecond
	// frozenPatience replaces it under a freeze. There an overloaded observer's late record would otherwise turn an
	// excepted write into evidence against the plan.
	frozenPatience = 10 * time.Second
	// renewalPatience is how long it waits for a program to create a Secret again that it has deleted.
	renewalPatience = 5 * time.Second
	// lookAgain is the pause between two looks at the author log, for a burst that cannot wait in the queue.
	lookAgain = 100 * time.Millisecond
	// admissionTime is how much earlier than the informers the observer may see a write.
	admissionTime = 500 * time.Millisecond
)

// attribute sets the deltas' authors, and marks those that are churn. It returns false if a record may still be on its way.
func (r *reconciler) attribute(ctx context.Context, rs *reconcileState, deltas []change.Delta) (bool, error) {
	if len(deltas) == 0 {
		return true, nil
	}
	patience, err := r.lookUpAuthors(ctx, rs, deltas)
	if err != nil {
		return false, err
	}
	renewing := !slices.ContainsFunc(deltas, func(d change.Delta) bool { return !r.awaitsRenewal(d) })
	if await(rs, patience) || renewing && await(rs, renewalPatience) {
		rs.wakeAt(rs.now.Add(ledgerPatience)) // A new record wakes nobody.
		return false, nil
	}
	// A burst that never pauses must wait here, with these deltas. A requeue would find a newer write without a record.
	for !rs.skipsDebounce() && r.Clock.Now().Before(rs.burst.Last.Add(patience)) {
		select {
		case <-ctx.Done():
			return false, ctx.Err()
		case <-time.After(lookAgain):
		}
		if patience, err = r.lookUpAuthors(ctx, rs, deltas); err != nil {
			return false, err
		}
	}
	r.markChurn(rs, deltas)
	return true, r.judgeUnobserved(ctx, rs, deltas)
}

// lookUpAuthors sets the authors that are on record. It returns how long after the last write the others may still come.
func (r *reconciler) lookUpAuthors(ctx context.Context, rs *reconcileState, deltas []change.Delta) (patience time.Duration, err error) {
	view, err := r.ledger.View(ctx)
	if err != nil {
		return 0, err
	}
	written := sets.New[string]()
	var late time.Duration
	for i := range deltas {
		d := &deltas[i]
		t := r.testimonyOf(d, view, rs)
		r.findAuthors(d, t)
		if d.FullyAttributed() { // One write's record can overtake that of the write before it.
			continue
		}
		patience, late = ledgerPatience, max(late, t.lateness())
		// An older object can join an application without a write.
		joined := d.Was == "" && (d.After.Workload == nil || d.After.Trace.StampedBy == "")
		if needsWriter(*d, rs.objects) && !joined {
			written.Insert(d.Ref.Namespace)
		}
	}
	if late > 0 {
		return late + frozenPatience, nil
	}
	for namespace := range written {
		if plans, err := r.Judge.Active(ctx, namespace); err != nil || len(plans) > 0 {
			return frozenPatience, err
		}
	}
	return patience, nil
}

func (r *reconciler) testimonyOf(d *change.Delta, view authorlog.View, rs *reconcileState) testimony {
	keys := []string{d.Ref.String()}
	if d.After != nil && d.After.GenerateName != "" {
		keys = append(keys, authorlog.KeyOf(d.Ref.Namespace, d.Ref.Kind, "", d.After.GenerateName))
	}
	t := testimony{records: view.Of(keys...), since: unrecordedSince(&rs.app.Status, d.Ref.Namespace), burst: rs.burst}
	r.rekeyRecords(t.records)
	return t
}

func (r *reconciler) findAuthors(d *change.Delta, t testimony) {
	wasDigest, wasReplicas := d.Was.Split()
	if t.recorded = wasDigest; d.Before != nil {
		t.recorded = d.Before.Signature
	}
	switch {
	case d.Left:
		if now := r.cluster.Lookup(d.Ref); now != nil && !now.LeftOut && now.Digest != wasDigest {
			d.Author = t.writerOf(now)
		}
	case d.After == nil:
		d.Author = t.deleterOf(d.Before)
	default:
		if d.After.Digest != wasDigest {
			d.Author = t.writerOf(d.After)
		}
		if _, replicas := d.After.Fingerprint().Split(); replicas != "" && replicas != wasReplicas {
			d.Scaler = t.scalerOf(d.After)
		}
	}
}

// needsWriter is false where nobody need have written the object, or a controller did.
func needsWriter(d change.Delta, objects []*inventory.Object) bool {
	return !d.Left && !d.Adopted && !d.Derived() && !autoscaled(d, objects)
}

// await reports whether the last write was less than the given time ago, and if so sets the requeue.
func await(rs *reconcileState, patience time.Duration) bool {
	until := rs.burst.Last.Add(patience)
	if rs.skipsDebounce() || !rs.now.Before(until) || !rs.now.Before(rs.burst.First.Add(informers.MaxBurst)) {
		return false
	}
	rs.wakeAt(until)
	return true
}

// unrecordedSince returns the time before which every write in a namespace is in the history. An entry of another
// installation does not move it. It is zero for a new namespace.
func unrecordedSince(status *v1alpha1.ApplicationStatus, namespace string) time.Time {
	var times []time.Time
	for _, in := range status.Installations {
		if in.Namespace == namespace && in.ChangedAt != nil {
			times = append(times, in.ChangedAt.Time)
		}
	}
	if last := status.History.LastModifiedAt; len(status.Installations) == 0 && last != nil {
		times = append(times, last.Time)
	}
	if len(times) == 0 {
		return time.Time{}
	}
	return slices.MinFunc(times, time.Time.Compare).Add(-admissionTime)
}

var autoscalers = []string{"", user.KubeControllerManager, "system:serviceaccount:kube-system:horizontal-pod-autoscaler"}

// autoscaled reports whether a change is only of replicas that an autoscaler owns, and by no person.
func autoscaled(d change.Delta, objects []*inventory.Object) bool {
	digest, _ := d.Was.Split()
	return d.After != nil && d.After.Digest == digest && slices.Contains(autoscalers, d.Scaler.User) && inventory.Autoscaled(d.Ref, objects)
}

// judgeUnobserved evaluates the active plans for the changes that the observer did not record.
func (r *reconciler) judgeUnobserved(ctx context.Context, rs *reconcileState, deltas []change.Delta) error {
	if last := rs.app.Status.History.LastModifiedAt; rs.burst.First.IsZero() && last.Before(&rs.app.CreationTimestamp) {
		return nil // The history comes from a backup. What differs from it may be older than any plan's policies.
	}
	for i := range deltas {
		d := &deltas[i]
		// An object that is new to the application need not be new to the cluster.
		if d.Attributed() || !needsWriter(*d, rs.objects) || d.Before == nil || d.Churn {
			continue
		}
		plans, err := r.Judge.Active(ctx, d.Ref.Namespace)
		if err != nil {
			return err
		}
		plans = slices.DeleteFunc(plans, func(plan v1alpha1.ProtectionPlan) bool {
			return plan.Status.StartedAt == nil || !rs.burst.First.IsZero() && plan.Status.StartedAt.After(rs.burst.First)
		})
		var after runtime.Object
		if d.After != nil {
			after = d.After.Content()
		}
		verdicts, err := r.Judge.Judge(ctx, plans, verdict.Write(d.Before.Kind, d.Ref, d.Before.Content(), after, &user.DefaultInfo{Name: change.Unknown}))
		if err != nil {
			return err
		}
		d.Author.Plans, d.Scaler.Plans = verdict.Names(verdicts), verdict.Names(verdicts)
		d.Author.Passes, d.Scaler.Passes = verdict.Passes(verdicts), verdict.Passes(verdicts)
	}
	return nil
}
