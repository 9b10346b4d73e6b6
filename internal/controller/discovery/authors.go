package discovery

import (
	"context"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/runtime"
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
	// admissionTime is how much earlier than the informers the observer may see a write.
	admissionTime = 500 * time.Millisecond
)

// attribute sets the deltas' authors. It returns false if a record may still be on its way.
func (r *reconciler) attribute(ctx context.Context, rs *reconcileState, deltas []change.Delta) (bool, error) {
	if len(deltas) == 0 {
		return true, nil
	}
	view, err := r.ledger.View(ctx)
	if err != nil {
		return false, err
	}
	found := false
	for i := range deltas {
		d := &deltas[i]
		records := credible(rs, view.Of(d.Ref.String()))
		r.rekeyRecords(records)
		recorded, _ := d.Was.Split()
		if d.Before != nil {
			recorded = d.Before.Signature
		}
		d.Author = authorOf(records, recorded, func(record authorlog.Record) bool {
			if d.After == nil {
				return record.Deleted && !d.Left
			}
			return record.Signature == d.After.Signature
		})
		if d.After != nil && d.After.Workload != nil && d.After.Workload.Replicas != nil {
			d.Scaler = authorOf(records, recorded, func(record authorlog.Record) bool {
				return record.Replicas != nil && *record.Replicas == *d.After.Workload.Replicas
			})
		}
		found = found || d.Author.User != "" || d.Scaler.User != ""
	}
	if !found && awaitAuthors(rs) {
		return false, nil
	}
	return true, r.judgeUnobserved(ctx, rs, deltas)
}

// awaitAuthors reports whether to wait for records that may not have reached the author log, and sets the requeue.
func awaitAuthors(rs *reconcileState) bool {
	until := rs.burst.Last.Add(ledgerPatience)
	if rs.skipsDebounce() || !rs.now.Before(until) || !rs.now.Before(rs.burst.First.Add(informers.MaxBurst)) {
		return false
	}
	rs.wakeAt(until)
	return true
}

// credible drops the records of earlier generations. It also drops the record of a refused write, unless the
// object changed at that moment. That happens when someone has tampered with the policy.
func credible(rs *reconcileState, records []authorlog.Record) []authorlog.Record {
	var since time.Time
	if last := rs.app.Status.History.LastModifiedAt; last != nil {
		since = last.Add(-admissionTime)
	}
	return slices.DeleteFunc(records, func(record authorlog.Record) bool {
		during := record.Time.After(rs.burst.First.Add(-admissionTime)) && record.Time.Before(rs.burst.Last)
		return record.Time.Before(since) || record.Refused && !during
	})
}

// authorOf finds the latest record that explains the change, and prefers an admitted write to a refused one.
// It then adds the earlier writes, back to the recorded signature. Otherwise a later, harmless write by
// someone else would hide an author, or a plan that was contradicted.
func authorOf(records []authorlog.Record, recorded string, explains func(authorlog.Record) bool) change.Author {
	i := slices.IndexFunc(records, func(r authorlog.Record) bool { return !r.Refused && explains(r) })
	if i < 0 {
		i = slices.IndexFunc(records, explains)
	}
	if i < 0 {
		return change.Author{}
	}
	author, previous := change.Author{User: records[i].User, Plans: slices.Clone(records[i].Plans)}, records[i].Previous
	for _, earlier := range records[i+1:] {
		if previous != "" && previous != recorded && !earlier.Refused && earlier.Signature == previous {
			author.Earlier, author.Plans, previous = append(author.Earlier, earlier.User), append(author.Plans, earlier.Plans...), earlier.Previous
		}
	}
	return author
}

var autoscalers = []string{"", user.KubeControllerManager, "system:serviceaccount:kube-system:horizontal-pod-autoscaler"}

// autoscaled reports whether a change is only of replicas that an autoscaler owns, and by no person.
func autoscaled(d change.Delta, objects []*inventory.Object) bool {
	digest, _ := d.Was.Split()
	return d.After != nil && d.After.Digest == digest && slices.Contains(autoscalers, d.Scaler.User) && inventory.Autoscaled(d.Ref, objects)
}

// judgeUnobserved evaluates the active plans for the changes that the observer did not record.
func (r *reconciler) judgeUnobserved(ctx context.Context, rs *reconcileState, deltas []change.Delta) error {
	for i := range deltas {
		d := &deltas[i]
		// An object that is new to the application need not be new to the cluster.
		if d.Author.User != "" || d.Scaler.User != "" || d.Before == nil || d.Left || d.Derived() || autoscaled(*d, rs.objects) {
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
	}
	return nil
}
