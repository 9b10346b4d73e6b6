package client

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/gitops/marks"
)

// RequestReconcile asks a tool to reconcile a source now. It does nothing if the source does not exist.
func (t Tools) RequestReconcile(ctx context.Context, source marks.Source) error {
	obj, err := t.get(ctx, source)
	if obj == nil {
		return err
	}
	status, now := reportedBy(obj), time.Now()
	refusedBy, _ := status.refusal()
	token := now.Format(time.RFC3339Nano)
	annotations := map[string]string{"reconcile.fluxcd.io/requestedAt": token}
	switch source.Kind {
	case marks.HelmRelease:
		if refusedBy != "" {
			annotations["reconcile.fluxcd.io/resetAt"] = token // A release that has used up its retries would stay failed.
		}
	case marks.Application:
		annotations = map[string]string{"argocd.argoproj.io/refresh": "normal"}
		if refusedBy != "" {
			if err := t.restartSync(ctx, obj, status, now); err != nil {
				return err
			}
		}
	}
	patch, err := json.Marshal(map[string]map[string]map[string]string{"metadata": {"annotations": annotations}})
	if err != nil {
		return err
	}
	return t.Client.Patch(ctx, obj, client.RawPatch(types.MergePatchType, patch))
}

// restartSync makes Argo CD forget a sync that it gave up on, or ends the back-off of one that it is still
// retrying. Telark starts no sync itself, because that would override a pause or a sync window.
func (t Tools) restartSync(ctx context.Context, app *unstructured.Unstructured, status reported, now time.Time) error {
	var operation string
	phase := status.OperationState.Phase
	switch {
	case phase == "Failed":
		operation = `{"op":"remove","path":"/status/operationState"}`
	case phase == "Running" && status.OperationState.FinishedAt != "":
		operation = fmt.Sprintf(`{"op":"replace","path":"/status/operationState/finishedAt","value":%q}`, now.Add(-24*time.Hour).UTC().Format(time.RFC3339))
	default:
		return nil
	}
	err := t.Client.Patch(ctx, app, client.RawPatch(types.JSONPatchType,
		fmt.Appendf(nil, `[{"op":"test","path":"/status/operationState/phase","value":%q},%s]`, phase, operation)))
	if apierrors.IsInvalid(err) { // The test failed: Argo CD has changed the phase since.
		return nil
	}
	return err
}
