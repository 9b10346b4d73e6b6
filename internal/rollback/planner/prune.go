package planner

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/telark/apiserver/internal/gitops/marks"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// keepMarks are the annotations with which Helm, Flux and Argo CD are told never to delete an object.
var keepMarks = map[string]string{
	"helm.sh/resource-policy": "keep", "kustomize.toolkit.fluxcd.io/prune": "disabled", "argocd.argoproj.io/sync-options": "Prune=false",
}

// decideLeftover decides on an object that is not in the snapshot, without regard to what uses it.
func (s *Step) decideLeftover(snapshot v1alpha1.SnapshotRef, request Request) {
	s.Action, s.Message = v1alpha1.ActionLeave, ""
	switch reason := s.reasonToSpare(snapshot, request.IncludeSecrets); {
	case s.Kind.Name == "": // The status does not say enough of a custom resource to read it.
		s.say("it is not in the snapshot; delete it yourself if it should go")
	case s.Gone():
		s.Action = v1alpha1.ActionNone
	case reason != "":
		s.spare(reason)
	case request.Prune:
		s.Action = v1alpha1.ActionDelete
	default:
		s.say("it is not in the snapshot; prune, or delete it yourself, if it should go")
	}
}

const spared = "it is not in the snapshot, but "

func (s *Step) spare(reason string) { s.Action, s.Message = v1alpha1.ActionLeave, spared+reason }

// SparedFor returns the reason in the message of an object that pruning spared.
func SparedFor(message string) string { return strings.TrimPrefix(message, spared) }

func (s *Step) reasonToSpare(snapshot v1alpha1.SnapshotRef, includeSecrets bool) string {
	if s.Live == nil {
		return ""
	}
	for key, value := range keepMarks {
		if strings.Contains(s.Live.GetAnnotations()[key], value) {
			return "its annotation " + key + " says to keep it"
		}
	}
	switch {
	case s.Kind.Name == inventory.Claim:
		return "a rollback never deletes a claim"
	case deletesClaims(s.Current, "whenDeleted") || hasEphemeralClaims(s.Current):
		return "Kubernetes would delete its claims with it"
	case s.Owner != "":
		return "the operator of the " + s.Owner + " writes it"
	case s.rotated():
		return "a controller issues it"
	case s.Live.GetCreationTimestamp().Unix() < snapshot.TakenAt.Unix():
		return "it existed when the snapshot was taken"
	case !s.Kind.TrackedAt(snapshot.InventoryVersion):
		return "the snapshot is from before Telark kept this kind"
	case s.Kind.Name == inventory.Job:
		return "deleting a Job could not be undone"
	case s.Kind.Name == inventory.Secret && !includeSecrets:
		return "a Secret is pruned only with includeSecrets"
	case s.Source().Kind == marks.Kustomization:
		return "its Kustomization would create it again; remove it from Git"
	}
	return ""
}

func hasEphemeralClaims(workload *unstructured.Unstructured) bool {
	return slices.ContainsFunc(items(at(workload, "spec", "template", "spec", "volumes")), func(volume map[string]any) bool { return volume["ephemeral"] != nil })
}
