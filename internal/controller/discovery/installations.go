package discovery

import (
	"cmp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/internal/history/change"
	"github.com/telark/apiserver/internal/history/installation"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/internal/rollback/state"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// sortIntoInstallations sets rs.members, and lists each installation in the status.
func sortIntoInstallations(rs *reconcileState) {
	status := &rs.app.Status
	installation.Migrate(status, rs.objects, rs.now)
	if !rs.rollbackIs(v1alpha1.RollbackInProgress) { // The rollback controller would write the old name back.
		installation.FollowLabels(status, rs.objects)
	}
	rs.members = installation.Split(rs.objects, status.Installations)
	reportCompleteness(rs)
	for name := range rs.members {
		if !rs.paused(name.Namespace) {
			installation.Ensure(status, name)
		}
	}
}

// applicationChanges is what happened to the objects of an application, keyed by ResourceRef.String.
type applicationChanges struct {
	deltas   map[string]change.Delta
	objects  state.Objects
	recorded map[string]string
}

func changesOf(rs *reconcileState, deltas []change.Delta) applicationChanges {
	c := applicationChanges{deltas: map[string]change.Delta{}, objects: byRef(rs.objects), recorded: rs.app.Status.Fingerprints}
	for _, d := range deltas {
		c.deltas[d.Ref.String()] = d
	}
	return c
}

// in returns the deltas as one installation sees them. An object can join or leave it and stay in the application.
func (c applicationChanges) in(in *v1alpha1.InstallationStatus, objects []*inventory.Object) []change.Delta {
	var deltas []change.Delta
	unseen := map[string]bool{}
	for _, key := range in.Objects {
		unseen[key] = true
	}
	for _, o := range objects {
		d, changed := c.deltas[o.Ref().String()]
		if !unseen[installation.Key(o)] {
			d.Ref, d.Was, d.Before, d.After = o.Ref(), "", nil, o
			changed = true
		}
		if changed {
			deltas = append(deltas, d)
		}
		delete(unseen, installation.Key(o))
	}
	for _, key := range in.Objects {
		if unseen[key] {
			deltas = append(deltas, c.departure(in.Namespace, key))
		}
	}
	return deltas
}

func (c applicationChanges) departure(namespace, key string) change.Delta {
	kind, name, _ := strings.Cut(key, "/")
	ref := v1alpha1.ResourceRef{Namespace: namespace, Kind: kind, Name: name}
	d, remains := c.deltas[ref.String()], c.objects[ref.String()]
	d.Ref, d.Was = ref, inventory.Fingerprint(c.recorded[ref.String()])
	if remains != nil {
		d.Before, d.After, d.Left = cmp.Or(d.Before, remains), nil, true
	}
	return d
}

func bystanders(deltas map[v1alpha1.Installation][]change.Delta) map[v1alpha1.Installation]bool {
	found := map[v1alpha1.Installation]bool{}
	for name, own := range deltas {
		for _, others := range deltas {
			onlyOwn := func(d change.Delta) bool {
				return !slices.ContainsFunc(others, func(other change.Delta) bool { return other.Ref == d.Ref })
			}
			found[name] = found[name] || len(own) > 0 && len(others) > len(own) && !slices.ContainsFunc(own, onlyOwn)
		}
	}
	return found
}

// expireInstallations starts the retention of each installation that has gone, and drops it at the end.
func (r *reconciler) expireInstallations(rs *reconcileState) {
	status := &rs.app.Status
	for _, in := range rs.installations() {
		if len(in.Objects) > 0 {
			in.AbsentSince = nil
			continue
		}
		in.AbsentSince, in.PendingSnapshot = cmp.Or(in.AbsentSince, new(metav1.NewTime(rs.now).Rfc3339Copy())), 0
		if until := in.AbsentSince.Add(r.Retention); rs.now.Before(until) {
			rs.wakeAt(until)
		}
	}
	status.Installations = slices.DeleteFunc(status.Installations, func(in v1alpha1.InstallationStatus) bool {
		if in.AbsentSince == nil || awaited(status, in.Installation) {
			return false
		}
		return !rs.now.Before(in.AbsentSince.Add(r.Retention)) || installation.Latest(status, in.Installation) == nil
	})
}

// awaited reports whether a rollback or a hold needs an installation.
func awaited(status *v1alpha1.ApplicationStatus, name v1alpha1.Installation) bool {
	if latest := state.Latest(status); latest != nil && !latest.Finished() && latest.Installation() == name {
		return true
	}
	return slices.ContainsFunc(state.HeldObjects(status.Hold), func(o v1alpha1.HeldObject) bool { return o.Installation() == name })
}

// markWaysBack follows the snapshots, because a generation can be marked as healthy only once it has one.
func markWaysBack(rs *reconcileState) {
	for _, in := range rs.installations() {
		last := rs.lastEntry(in.Installation)
		installation.Assessed(&rs.app.Status, in, change.Settled(rs.members[in.Installation]), last != nil && last.IsIncident)
	}
}
