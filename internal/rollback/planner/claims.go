package planner

import (
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/telark/apiserver/internal/inventory"
)

const retentionPolicy = "persistentVolumeClaimRetentionPolicy"

// deletesClaims reports whether a manifest is of a StatefulSet that has its claims deleted whenScaled or whenDeleted.
func deletesClaims(set *unstructured.Unstructured, when string) bool {
	return at(set, "spec", "volumeClaimTemplates") != nil && text(set, "spec", retentionPolicy, when) == "Delete"
}

// keepClaims keeps the fields whose restoring would cost a claim its volume or its existence.
func (s *Step) keepClaims() {
	switch {
	case s.Current == nil && s.around.orphans:
		_ = unstructured.SetNestedField(s.Target.Object, "Retain", "spec", retentionPolicy, "whenScaled") // It was Delete.
		s.say("whenScaled becomes Retain, because Kubernetes would delete the claims of the pods that it left behind")
	case s.Current == nil:
	case s.Kind.Name == inventory.Claim:
		if s.keep("spec") {
			s.say("a claim keeps its size and its volume")
		}
	case s.Kind.Name == statefulSet && deletesClaims(s.Target, "whenScaled"):
		s.keepOrdinals()
	case s.around.ownsFragileClaims && number(s.Target, "spec", "replicas") < number(s.Current, "spec", "replicas"):
		s.keep("spec", "replicas")
		s.say("the replicas stay at %d, because its StatefulSet has whenScaled: Delete, and scaling down would delete claims", number(s.Current, "spec", "replicas"))
	}
}

func (s *Step) keepOrdinals() {
	set := s.Live.(*appsv1.StatefulSet)
	first, end := ordinals(s.Current)
	wantedFirst, wantedEnd := ordinals(s.Target)
	shrinking := int64(set.Status.Replicas) > end-first || set.Status.ObservedGeneration < set.Generation && set.Status.Replicas > 0
	switch {
	case !deletesClaims(s.Current, "whenScaled") && (s.Autoscaled || shrinking):
		s.keep("spec", retentionPolicy, "whenScaled")
		s.say("whenScaled stays Retain, because it is being scaled, and Delete would delete claims")
	case first < end && (wantedFirst > first || wantedEnd < end):
		s.keep("spec", "replicas")
		s.keep("spec", "ordinals")
		s.say("it keeps its %d replicas and their ordinals, because with whenScaled: Delete, Kubernetes would delete the claims of those that go", end-first)
	}
}

// ordinals returns a StatefulSet's first ordinal, and the one after its last.
func ordinals(set *unstructured.Unstructured) (first, end int64) {
	first = number(set, "spec", "ordinals", "start")
	return first, first + number(set, "spec", "replicas")
}

func (s *Step) outsideOrdinals(pod corev1.Pod) bool {
	first, end := ordinals(s.Stored)
	ordinal, err := strconv.ParseInt(strings.TrimPrefix(pod.Name, s.Ref.Name+"-"), 10, 64)
	return err == nil && (ordinal < first || ordinal >= end)
}

// mayScaleClaimsAway reports whether restoring an autoscaler could take away replicas whose claims would be deleted.
func (s *Step) mayScaleClaimsAway() bool {
	replicas, least := s.around.fragileReplicas, number(s.Target, "spec", "minReplicas")
	lowered := s.Current == nil || least < number(s.Current, "spec", "minReplicas") || s.differs("spec", "scaleTargetRef") || s.differs("spec", "metrics")
	return replicas > 0 && (number(s.Target, "spec", "maxReplicas") < replicas || least < replicas && lowered)
}
