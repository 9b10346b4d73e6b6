package client

import (
	"cmp"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/telark/apiserver/internal/freeze/refusal"
	"github.com/telark/apiserver/internal/gitops/marks"
)

// Status is the little that Telark keeps of a Kustomization, a HelmRelease or an Argo CD Application.
type Status struct {
	Source marks.Source
	// Policy is the Telark admission policy whose refusal the status quotes, if any.
	Policy string
	// Attempt changes each time that the tool tries again, and still quotes the refusal.
	Attempt string
	// DryRun is set for a Kustomization whose dry-run a plan refused.
	DryRun DryRunRefusal
	// User is whom a Kustomization applies as.
	User string
}

// DryRunRefusal is a plan's refusal of the dry-run that Flux sends before each write.
type DryRunRefusal struct {
	refusal.DryRun
	// Since differs from one of Flux's attempts to the next.
	Since string
}

// reported has the status fields that Telark reads. Flux and Argo CD each set only some of them.
type reported struct {
	Conditions []struct {
		Type               string `json:"type"`
		Message            string `json:"message"`
		LastTransitionTime string `json:"lastTransitionTime"`
	} `json:"conditions"`
	LastHandledReconcileAt string `json:"lastHandledReconcileAt"`
	LastAttemptedRevision  string `json:"lastAttemptedRevision"`
	OperationState         struct {
		Phase      string `json:"phase"`
		Message    string `json:"message"`
		StartedAt  string `json:"startedAt"`
		FinishedAt string `json:"finishedAt"`
		RetryCount int64  `json:"retryCount"`
		Operation  struct {
			Sync struct {
				Revision  string   `json:"revision"`
				Revisions []string `json:"revisions"`
			} `json:"sync"`
		} `json:"operation"`
		SyncResult struct {
			Revision  string   `json:"revision"`
			Revisions []string `json:"revisions"`
			Resources []struct {
				Message string `json:"message"`
			} `json:"resources"`
		} `json:"syncResult"`
	} `json:"operationState"`
}

func reportedBy(obj *unstructured.Unstructured) reported {
	var r reported
	status, _ := obj.Object["status"].(map[string]any)
	_ = runtime.DefaultUnstructuredConverter.FromUnstructured(status, &r) // A status of another shape quotes no refusal.
	return r
}

// revision returns what the tool is applying, or last applied. An Argo CD Application with several sources has a
// revision for each, and has no result until its sync has made its first writes.
func (r reported) revision() string {
	synced, asked := r.OperationState.SyncResult, r.OperationState.Operation.Sync
	return cmp.Or(r.LastAttemptedRevision,
		strings.Join(synced.Revisions, ", "), synced.Revision,
		strings.Join(asked.Revisions, ", "), asked.Revision)
}

// refusal returns the first Telark policy that the status blames, and a text that identifies the attempt.
func (r reported) refusal() (policy, attempt string) {
	for _, condition := range r.Conditions {
		if quoted := refusal.PolicyIn(condition.Message); quoted != "" {
			policy, attempt = cmp.Or(policy, quoted), attempt+condition.LastTransitionTime
		}
	}
	operation := r.OperationState
	policy = cmp.Or(policy, refusal.PolicyIn(operation.Message))
	for _, resource := range operation.SyncResult.Resources {
		policy = cmp.Or(policy, refusal.PolicyIn(resource.Message))
	}
	if policy == "" {
		return "", ""
	}
	// FinishedAt is left out, because restartSync changes it.
	return policy, fmt.Sprint(attempt, r.LastHandledReconcileAt, operation.Phase, operation.StartedAt, operation.RetryCount)
}

func (r reported) dryRunRefusal() DryRunRefusal {
	for _, condition := range r.Conditions {
		if refused := refusal.DryRunIn(condition.Message); refused.Plan != "" && condition.Type == "Ready" {
			return DryRunRefusal{DryRun: refused, Since: condition.LastTransitionTime}
		}
	}
	return DryRunRefusal{}
}

func (t Tools) statusOf(obj *unstructured.Unstructured) Status {
	r := reportedBy(obj)
	status := Status{Source: marks.Source{Kind: obj.GetKind(), Namespace: obj.GetNamespace(), Name: obj.GetName()}}
	status.Policy, status.Attempt = r.refusal()
	if status.Source.Kind == marks.Kustomization {
		status.DryRun, status.User = r.dryRunRefusal(), t.fluxUser(obj)
	}
	return status
}
