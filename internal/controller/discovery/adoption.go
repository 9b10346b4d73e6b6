package discovery

import (
	"slices"
	"strings"

	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// An upgrade of Telark can change what it tracks. The status says which inventory.Version its fingerprints are of.

func outdated(status *v1alpha1.ApplicationStatus) bool {
	return status.InventoryVersion < inventory.Version
}

// fromUpstream reports whether upstream Telark wrote the status. It lists objects, but keeps no fingerprints of them.
func fromUpstream(status *v1alpha1.ApplicationStatus) bool {
	return status.History.Generation > 0 && len(status.Resources) > 0 && len(status.Fingerprints) == 0 && status.InventoryVersion == 0
}

// newlyTracked reports whether an object lacks a fingerprint only because its kind was not tracked. In a namespace
// that the application has just reached, every object is new.
func newlyTracked(status *v1alpha1.ApplicationStatus, o *inventory.Object) bool {
	if fromUpstream(status) {
		return true
	}
	if o.Kind.TrackedAt(status.InventoryVersion) {
		return false
	}
	for object := range status.Fingerprints {
		if strings.HasPrefix(object, o.Namespace+"/") {
			return true
		}
	}
	return false
}

// newlyLeftOut reports whether an object has a fingerprint although it is of a sort that is no longer tracked.
// Known is its present or its last state, if there is one.
func newlyLeftOut(rs *reconcileState, ref v1alpha1.ResourceRef, known *inventory.Object) bool {
	madeFor := func(o *inventory.Object) bool {
		return o.Namespace == ref.Namespace && o.Workload != nil && o.IsScratchClaim(ref.Name)
	}
	return outdated(&rs.app.Status) && (known != nil && known.LeftOut || ref.Kind == inventory.Claim && slices.ContainsFunc(rs.objects, madeFor))
}
