package planner

import (
	"slices"

	"reflect"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/telark/apiserver/internal/history/change"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// decide sets the target and the action of a step whose object is in the snapshot.
// Once the target is written, deciding again gives the action none, so a rollback can go on after a crash.
func (s *Step) decide(includeSecrets bool) {
	s.Target, s.Message, s.Obstacle = s.Stored.DeepCopy(), "", ""
	s.keepSteered()
	s.keepNodePorts()
	s.keepRolling()
	s.keepClaims()
	s.keepImmutable()
	switch {
	case s.Current == nil:
		s.Action = v1alpha1.ActionCreate
		s.describeCreation()
	case !reflect.DeepEqual(s.Current.Object, s.Target.Object):
		s.Action = v1alpha1.ActionUpdate
	case s.Message != "" && (s.Kind.Name == inventory.Claim || s.Kind.Name == inventory.Secret):
		s.Action = v1alpha1.ActionSkip
	default:
		s.Action = v1alpha1.ActionNone
	}
	if reason := s.reasonToSkip(includeSecrets); s.Writes() && reason != "" {
		s.Action, s.Message, s.Obstacle = v1alpha1.ActionSkip, reason, ""
	}
}

func (s *Step) describeCreation() {
	if s.Kind.Name == inventory.Claim {
		s.say("the claim comes back, but not the data that its volume held")
	}
	s.describeClusterIP()
}

func (s *Step) reasonToSkip(includeSecrets bool) string {
	switch {
	case s.unserved:
		return "its kind is no longer installed in the cluster"
	case s.Owner != "":
		return "the operator of the " + s.Owner + " writes it, and would overwrite it"
	case s.Kind.Name == inventory.Job:
		return "restoring a Job would run it again; do that yourself if you want it"
	case s.Kind.Name == inventory.Secret && !includeSecrets && s.Current == nil:
		return "the Secret no longer exists, so pods that need it cannot start; it is restored only with includeSecrets (--include-secrets)"
	case s.Kind.Name == inventory.Secret && !includeSecrets:
		return "the Secret differs from the snapshot, and is restored only with includeSecrets (--include-secrets)"
	case s.mayScaleClaimsAway():
		return "its limits would let it scale down a StatefulSet with whenScaled: Delete, which deletes claims"
	}
	return ""
}

// keepRolling does not bring back a pause or a higher partition. Either would keep the restored template from the pods.
func (s *Step) keepRolling() {
	partition := []string{"spec", "updateStrategy", "rollingUpdate", "partition"}
	switch {
	case s.Kind.Name == deployment && at(s.Target, "spec", "paused") == true && s.keep("spec", "paused"):
		s.say("it was paused in the snapshot, and is not paused again, so that its pods get the restored template")
	case s.Kind.Name == statefulSet && s.Current != nil && text(s.Current, "spec", "updateStrategy", "type") == "RollingUpdate" &&
		number(s.Target, partition...) > number(s.Current, partition...):
		s.keep(partition...)
		s.say("its partition stays at %d, so that every pod that has left the restored template gets it", number(s.Current, partition...))
	}
}

// Deviation returns how the object, which must exist, differs from an earlier manifest of it.
// What the cluster or a controller has changed does not count.
func (s Step) Deviation(earlier *unstructured.Unstructured) []change.Difference {
	s.Target, s.Autoscaled = earlier.DeepCopy(), s.Autoscaled || s.around.autoscaledNow
	s.keepSteered()
	s.acceptAllocatedNodePorts()
	if s.Kind.Name == inventory.Claim {
		s.keep("spec")
	}
	return slices.DeleteFunc(s.Diff(), func(d change.Difference) bool { return slices.Contains(s.Stamped, d.Path) })
}
