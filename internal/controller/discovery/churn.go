package discovery

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apiserver/pkg/authentication/serviceaccount"
	"k8s.io/apiserver/pkg/authentication/user"

	"github.com/telark/apiserver/internal/history/change"
	"github.com/telark/apiserver/internal/inventory"
)

// kube-controller-manager has an account for each controller only with --use-service-account-credentials.
var (
	jobExpirers       = []string{user.KubeControllerManager, "system:serviceaccount:kube-system:ttl-after-finished-controller"}
	garbageCollectors = []string{user.KubeControllerManager, "system:serviceaccount:kube-system:generic-garbage-collector"}
)

// markChurn marks the deltas that nobody would call a change. It needs their authors.
func (r *reconciler) markChurn(rs *reconcileState, deltas []change.Delta) {
	if rs.app.Status.History.Generation == 0 {
		return
	}
	for i := range deltas {
		d := &deltas[i]
		d.Churn = !d.Author.Forbidden() && (expired(*d) || r.isOperatorsRun(*d) || r.isRenewal(*d, deltas))
	}
	for i := range deltas {
		if d := &deltas[i]; d.Left && leftWithJob(*d, r.cluster.Lookup(d.Ref), deltas) {
			d.Churn = true
		}
	}
}

// expired reports whether Kubernetes has deleted a finished Job, or something that a Job owned.
func expired(d change.Delta) bool {
	switch {
	case d.After != nil || d.Left:
		return false
	case d.Ref.Kind == inventory.Job:
		return slices.Contains(jobExpirers, d.Author.User) || d.Author.User == "" && d.Before != nil && d.Before.Expires
	default:
		return slices.Contains(garbageCollectors, d.Author.User) && d.Before != nil &&
			slices.ContainsFunc(d.Before.Follows, func(owner inventory.Local) bool { return owner.Kind == inventory.Job })
	}
}

// isOperatorsRun reports whether an operator has started or removed a Job of its own, as a CronJob does.
func (r *reconciler) isOperatorsRun(d change.Delta) bool {
	return d.Ref.Kind == inventory.Job && d.Derived() && (d.Was == "" || d.After == nil) && r.isProgram(d.Author.User)
}

// isRenewal reports whether a program has renewed the credentials in a Secret, and done nothing else.
func (r *reconciler) isRenewal(d change.Delta, deltas []change.Delta) bool {
	if d.Was == "" || d.After == nil || !d.After.Rotates || !r.isProgram(d.Author.User) {
		return false
	}
	notProgram := func(name string) bool { return !r.isProgram(name) }
	deploys := func(other change.Delta) bool {
		o := cmp.Or(other.After, other.Before)
		return other.Author.User == d.Author.User && (o == nil || !o.Rotates)
	}
	if slices.ContainsFunc(d.Author.Users(), notProgram) || slices.ContainsFunc(deltas, deploys) {
		return false
	}
	return d.Before == nil || !slices.ContainsFunc(change.Diff(d.Ref.Kind, d.Before.Content().Object, d.After.Content().Object), isBeyondRenewal)
}

func isBeyondRenewal(difference change.Difference) bool {
	return !slices.ContainsFunc([]string{"data[", "metadata.annotations[", "metadata.labels[kubernetes.io/legacy-token-"},
		func(prefix string) bool { return strings.HasPrefix(difference.Path, prefix) })
}

// awaitsRenewal reports whether a program has deleted a Secret that it may be about to create again.
func (r *reconciler) awaitsRenewal(d change.Delta) bool {
	return d.After == nil && d.Before != nil && d.Before.Rotates && r.isProgram(d.Author.User)
}

// isProgram is true for Kubernetes and for a service account, unless that is a GitOps tool, which applies what people wrote.
func (r *reconciler) isProgram(name string) bool {
	if slices.Contains(r.Tools.FluxUsers, name) || slices.Contains(r.Tools.ArgoCDUsers, name) {
		return false
	}
	return strings.HasPrefix(name, serviceaccount.ServiceAccountUsernamePrefix) || name == user.KubeControllerManager || name == user.APIServerUser
}

// leftWithJob reports whether an unchanged object has left the application, when a Job has gone
// quietly, and no other workload has changed.
func leftWithJob(d change.Delta, now *inventory.Object, deltas []change.Delta) bool {
	jobWent := false
	for _, other := range deltas {
		switch {
		case other.Ref.Namespace != d.Ref.Namespace:
		case other.Churn || other.Adopted:
			jobWent = jobWent || other.Ref.Kind == inventory.Job && other.After == nil
		case !other.Left && (other.After == nil || other.After.Workload != nil):
			return false
		}
	}
	return jobWent && now != nil && now.Fingerprint() == d.Was
}
