package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/freeze/refusal"
	"github.com/telark/apiserver/internal/gitops/marks"
)

// refusedBy returns the policy that a source's status blames, if it is one of ours.
func refusedBy(obj *unstructured.Unstructured) string {
	status, _ := obj.Object["status"].(map[string]any)
	current, _ := json.Marshal([]any{status["conditions"], status["operationState"]}) // It was decoded from JSON.
	return refusal.PolicyIn(string(current))
}

// Refused returns the sources that were refused, each with the policy that refused it.
// It leaves out a tool that is not installed, or that we may not wake.
func (t Tools) Refused(ctx context.Context) (refused map[marks.Source]string, err error) {
	refused = map[marks.Source]string{}
	for name, kind := range sourceKinds {
		list := &unstructured.UnstructuredList{}
		list.SetGroupVersionKind(kind)
		if listErr := t.Client.List(ctx, list); !meta.IsNoMatchError(listErr) && !apierrors.IsForbidden(listErr) {
			err = errors.Join(err, client.IgnoreNotFound(listErr))
		}
		for i := range list.Items {
			if policy := refusedBy(&list.Items[i]); policy != "" {
				refused[marks.Source{Kind: name, Namespace: list.Items[i].GetNamespace(), Name: list.Items[i].GetName()}] = policy
			}
		}
	}
	return refused, err
}

// RequestReconcile has a tool try again now.
func (t Tools) RequestReconcile(ctx context.Context, source marks.Source) error {
	obj, err := t.get(ctx, source)
	if obj == nil {
		return err
	}
	now := time.Now().Format(time.RFC3339Nano)
	annotations := map[string]string{"reconcile.fluxcd.io/requestedAt": now}
	switch {
	case source.Kind == marks.HelmRelease && refusedBy(obj) != "":
		annotations["reconcile.fluxcd.io/resetAt"] = now // Or a release that has used up its retries stays failed.
	case source.Kind == marks.Application:
		annotations = map[string]string{"argocd.argoproj.io/refresh": "normal"}
		if err := t.restartSync(ctx, obj); err != nil {
			return err
		}
	}
	patch, err := json.Marshal(map[string]map[string]map[string]string{"metadata": {"annotations": annotations}})
	if err != nil {
		return err
	}
	return t.Client.Patch(ctx, obj, client.RawPatch(types.MergePatchType, patch))
}

// restartSync has Argo CD forget a sync that it gave up on, or ends the back-off of one that it is
// still retrying. Starting a sync ourselves would override a pause or a sync window.
func (t Tools) restartSync(ctx context.Context, app *unstructured.Unstructured) error {
	phase, _, _ := unstructured.NestedString(app.Object, "status", "operationState", "phase")
	_, waits, _ := unstructured.NestedString(app.Object, "status", "operationState", "finishedAt")
	var operation string
	switch {
	case refusedBy(app) == "":
		return nil
	case phase == "Failed":
		operation = `{"op":"remove","path":"/status/operationState"}`
	case phase == "Running" && waits:
		operation = fmt.Sprintf(`{"op":"replace","path":"/status/operationState/finishedAt","value":%q}`, time.Now().Add(-24*time.Hour).UTC().Format(time.RFC3339))
	default:
		return nil
	}
	err := t.Client.Patch(ctx, app, client.RawPatch(types.JSONPatchType,
		fmt.Appendf(nil, `[{"op":"test","path":"/status/operationState/phase","value":%q},%s]`, phase, operation)))
	if apierrors.IsInvalid(err) { // Argo CD has moved on by itself.
		return nil
	}
	return err
}
