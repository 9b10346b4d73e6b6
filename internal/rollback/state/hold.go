package state

import (
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// HeldObjects returns the objects of a hold, which may be nil.
func HeldObjects(hold *v1alpha1.Hold) []v1alpha1.HeldObject {
	if hold == nil {
		return nil
	}
	return hold.Objects
}

// Held reports whether a hold, which may be nil, covers an object, and is not being lifted from it.
func Held(hold *v1alpha1.Hold, ref v1alpha1.ResourceRef) bool {
	return slices.ContainsFunc(HeldObjects(hold), func(o v1alpha1.HeldObject) bool { return o.ResourceRef == ref && !resumed(hold, o) })
}

// InstallationsOf names, in order, the installations that the objects are held for.
func InstallationsOf(objects []v1alpha1.HeldObject) []string {
	names := sets.New[string]()
	for _, o := range objects {
		names.Insert(o.Installation().String())
	}
	return sets.List(names)
}

// MayHold reports whether an application has a hold, or a rollback that may be about to create one.
func MayHold(status *v1alpha1.ApplicationStatus) bool {
	latest := Latest(status)
	return status.Hold != nil || latest != nil && !latest.Finished()
}

// ExtendHold adds the objects that a rollback is about to write to the application's hold.
func ExtendHold(status *v1alpha1.ApplicationStatus, record *v1alpha1.RollbackRecord, objects []v1alpha1.HeldObject, now time.Time) {
	if status.Hold == nil {
		status.Hold = &v1alpha1.Hold{Since: metav1.NewTime(now)}
	}
	status.Hold.By, status.Hold.Reason = record.TriggeredBy, record.Reason
	status.Hold.Objects = append(status.Hold.Objects, objects...)
}

// SplitHold takes out of a hold the objects that a rollback added, if it ended before it wrote them.
// The remaining hold is nil if it would be empty.
func SplitHold(hold *v1alpha1.Hold, record *v1alpha1.RollbackRecord) (remaining *v1alpha1.Hold, released []v1alpha1.HeldObject) {
	var kept []v1alpha1.HeldObject
	for _, o := range HeldObjects(hold) {
		mayBeWritten := slices.ContainsFunc(record.Results, func(r v1alpha1.RollbackResult) bool {
			// kube-apiserver may have stored a write whose request failed.
			return r.ResourceRef == o.ResourceRef && (written(r) || r.Outcome == v1alpha1.OutcomeFailed)
		})
		if o.RollbackID == record.ID && record.Status != v1alpha1.RollbackSuccess && !mayBeWritten {
			released = append(released, o)
		} else {
			kept = append(kept, o)
		}
	}
	if len(kept) > 0 {
		remaining = hold.DeepCopy()
		remaining.Objects = kept
	}
	return remaining, released
}
