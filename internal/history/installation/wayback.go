package installation

import (
	"slices"
	"strings"

	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// A Change is what one reconciliation found in an installation, apart from an autoscaler's work.
type Change struct {
	Generation int64
	// Direct has the fields that people and pipelines changed, and Derived those that an operator changed.
	Direct, Derived []v1alpha1.FieldChange
	// Continues is true for a rollback, for a part of another installation's release, and for a later part of a
	// revision that a GitOps tool applies in waves. None of them starts a release.
	Continues bool
}

// Changed notes that an installation is no longer as its latest snapshot has it.
func Changed(status *v1alpha1.ApplicationStatus, in *v1alpha1.InstallationStatus, c Change) {
	in.PendingSnapshot = c.Generation
	latest := Latest(status, in.Installation)
	if latest == nil {
		return
	}
	if latest.SupersededBy == 0 {
		latest.SupersededBy = c.Generation
	}
	release := latestRelease(status, in)
	switch {
	case slices.ContainsFunc(c.Direct, releases) && !c.Continues:
		in.Previous = latest.ID
	case slices.ContainsFunc(c.Derived, rollsPods),
		slices.ContainsFunc(c.Direct, restarts) && len(release) > 0 && release[0].ChangeClass == v1alpha1.ClassConfig:
		// The release reaches the pods only now. It looked healthy because older pods still served.
		distrust(release)
	}
}

// Assessed notes an installation's health. Settled is whether every rollout has finished with all replicas ready.
func Assessed(status *v1alpha1.ApplicationStatus, in *v1alpha1.InstallationStatus, settled, incident bool) {
	now := current(status, in)
	switch {
	case settled && now != nil:
		now.Healthy = true
	case incident && now != nil && !now.Healthy && now.ChangeClass == v1alpha1.ClassScaling:
		// Only the added replicas failed.
	case incident:
		distrust(latestRelease(status, in))
	}
	// With no healthy snapshot left, the one that was healthy last is still the best way back.
	for _, ref := range snapshotsOf(status, in.Installation) {
		if ref.Healthy {
			in.LastHealthy = ref.ID
		}
	}
}

// latestRelease returns the snapshots that came after the previous one.
func latestRelease(status *v1alpha1.ApplicationStatus, in *v1alpha1.InstallationStatus) []*v1alpha1.SnapshotRef {
	refs := snapshotsOf(status, in.Installation)
	return refs[1+slices.IndexFunc(refs, func(ref *v1alpha1.SnapshotRef) bool { return ref.ID == in.Previous }):]
}

func distrust(refs []*v1alpha1.SnapshotRef) {
	for _, ref := range refs {
		ref.Healthy = false
	}
}

// releases reports whether a change makes a release. What people do to a failing release does not: they scale,
// restart, pause and annotate it. Nor does a change that a rollback leaves alone by default.
func releases(c v1alpha1.FieldChange) bool {
	_, object, _ := strings.Cut(c.Object, "/")
	kind, _, _ := strings.Cut(object, "/")
	switch {
	case slices.Contains([]string{"", inventory.Secret, inventory.Claim, inventory.Job}, kind):
		return false
	case slices.Contains([]string{"spec.replicas", "spec.instances", "spec.paused", "spec.suspend"}, c.Field), restarts(c):
		return false
	case kind == inventory.HorizontalAutoscaler:
		return c.Field != "spec.minReplicas" && c.Field != "spec.maxReplicas"
	case strings.HasPrefix(c.Field, "metadata."): // The annotations of these two configure load balancers.
		return strings.HasPrefix(c.Field, "metadata.annotations") && (kind == inventory.Ingress || kind == inventory.Service)
	default:
		return true
	}
}

func rollsPods(c v1alpha1.FieldChange) bool { return strings.HasPrefix(c.Field, "spec.template.") }

// restarts recognises kubectl rollout restart, and the tools that follow its convention.
func restarts(c v1alpha1.FieldChange) bool {
	return strings.HasPrefix(c.Field, "spec.template.metadata.annotations[") && strings.HasSuffix(c.Field, "/restartedAt]")
}
