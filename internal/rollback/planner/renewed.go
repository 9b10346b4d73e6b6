package planner

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// keepRenewed withholds the update of a Secret that differs from the snapshot only because a program has renewed it.
// The snapshot's credentials have probably expired.
func (s *Step) keepRenewed(history v1alpha1.ApplicationHistory, generation int64) {
	secret, ok := s.Live.(*corev1.Secret)
	if ok && s.Action == v1alpha1.ActionUpdate && inventory.Rotates(secret) && unchangedSince(history, generation, s.Ref) {
		s.Withhold("a program has renewed the Secret since the snapshot, and nobody has changed it")
	}
}

// unchangedSince reports whether the history has every entry after a generation, and none of them names the object.
func unchangedSince(history v1alpha1.ApplicationHistory, generation int64, ref v1alpha1.ResourceRef) bool {
	missing := history.Generation - generation
	for _, entry := range history.ChangeLog {
		names := slices.ContainsFunc(entry.Changes, func(c v1alpha1.FieldChange) bool { return c.Object == ref.String() })
		if entry.Generation > generation && !names && entry.OmittedChanges == 0 {
			missing--
		}
	}
	return missing == 0
}
