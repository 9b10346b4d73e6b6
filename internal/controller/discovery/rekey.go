package discovery

import (
	"context"
	"slices"
	"strings"

	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/telark/apiserver/internal/history/authorlog"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/internal/rollback/state"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// rekey restates the fingerprints in a status under the present key. A stored one may have no key, or a key that has
// been lost, or it may cover a leader lock. None of these is a change to the application.
func (r *reconciler) rekey(ctx context.Context, rs *reconcileState) {
	status := &rs.app.Status
	successors := r.successors(ctx, rs)
	restate := func(fingerprint string) string {
		digest, _ := inventory.Fingerprint(fingerprint).Split()
		if successor, ok := successors[digest]; ok {
			return successor + fingerprint[len(digest):]
		}
		return r.Parser.Keyed(fingerprint)
	}
	for object, fingerprint := range status.Fingerprints {
		status.Fingerprints[object] = restate(fingerprint)
	}
	for _, record := range status.Rollbacks {
		for i := range record.Results {
			result := &record.Results[i]
			result.FingerprintBefore = restate(result.FingerprintBefore)
			result.FingerprintAfter = restate(result.FingerprintAfter)
		}
	}
}

// successors maps each digest that can no longer be made to the present digest of the same manifest. The last snapshot
// has that manifest. Without the snapshot, the object counts as unchanged.
func (r *reconciler) successors(ctx context.Context, rs *reconcileState) map[string]string {
	successors, snapshots := map[string]string{}, map[string]state.Objects{}
	for _, o := range rs.objects {
		object := o.Ref().String()
		was := inventory.Fingerprint(rs.app.Status.Fingerprints[object])
		keyLost := strings.Contains(string(was), ":") && !r.Parser.Made(was)
		if coversLock := was != "" && o.HoldsLock && outdated(&rs.app.Status); !keyLost && !coversLock {
			continue
		}
		if _, tried := snapshots[o.Namespace]; !tried && !awaitsSnapshot(&rs.app.Status, o.Namespace) {
			objects, err := r.lastSnapshots(ctx, &rs.app.Status, o.Namespace)
			if err != nil {
				ctrl.LoggerFrom(ctx).Error(err, "Cannot tell what changed while the fingerprint key was lost")
			}
			snapshots[o.Namespace] = objects
		}
		if recorded := snapshots[o.Namespace][object]; recorded != nil && !recorded.LeftOut {
			o = recorded
		}
		digest, _ := was.Split()
		successors[digest] = o.Digest
	}
	return successors
}

func awaitsSnapshot(status *v1alpha1.ApplicationStatus, namespace string) bool {
	return slices.ContainsFunc(status.Installations, func(in v1alpha1.InstallationStatus) bool {
		return in.Namespace == namespace && in.PendingSnapshot != 0
	})
}

// rekeyRecords makes signatures that were stored without a key comparable with those of the objects.
func (r *reconciler) rekeyRecords(records []authorlog.Record) {
	for i := range records {
		records[i].Signature = r.Parser.Keyed(records[i].Signature)
		records[i].Previous = r.Parser.Keyed(records[i].Previous)
	}
}
