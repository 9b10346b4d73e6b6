package gitops

import (
	"context"
	"fmt"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// refusalMark is in kube-apiserver's refusal for each of our policies.
const refusalMark = "ValidatingAdmissionPolicy 'telark-"

// Wake has a tool try again now.
func (t Tools) Wake(ctx context.Context, source Source) error {
	obj, err := t.get(ctx, source)
	if obj == nil {
		return err
	}
	annotate := func(key, value string) error {
		return t.Client.Patch(ctx, obj, client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"metadata":{"annotations":{%q:%q}}}`, key, value)))
	}
	if source.Tool() == Flux {
		return annotate("reconcile.fluxcd.io/requestedAt", time.Now().Format(time.RFC3339Nano))
	}
	// Argo CD never retries a sync that it has given up on, unless it forgets it. Starting one
	// ourselves would override a pause or a sync window.
	phase, _, _ := unstructured.NestedString(obj.Object, "status", "operationState", "phase")
	message, _, _ := unstructured.NestedString(obj.Object, "status", "operationState", "message")
	if phase == "Failed" && strings.Contains(message, refusalMark) {
		forget := `[{"op":"test","path":"/status/operationState/phase","value":"Failed"},{"op":"remove","path":"/status/operationState"}]`
		if err := t.Client.Patch(ctx, obj, client.RawPatch(types.JSONPatchType, []byte(forget))); err != nil {
			return err
		}
	}
	return annotate("argocd.argoproj.io/refresh", "normal")
}
