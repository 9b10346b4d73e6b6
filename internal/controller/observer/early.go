package observer

import (
	"bytes"
	"context"
	"encoding/json"
	"time"

	"gomodules.xyz/jsonpatch/v2"
	admissionv1 "k8s.io/api/admission/v1"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/utils/ptr"
)

// An outline is as much of a workload as an early answer needs.
type outline struct {
	Metadata struct {
		Annotations map[string]string `json:"annotations"`
	} `json:"metadata"`
	Spec json.RawMessage `json:"spec"`
}

// answerEarly returns a write's patches if they are known without parsing it, so that the writer need not wait for that.
func (o *Observer) answerEarly(ctx context.Context, request *admissionv1.AdmissionRequest, at time.Time) (_ []jsonpatch.Operation, known bool) {
	kind, tracked, _ := o.trackedKind(ctx, request) // The observation reports the error.
	switch {
	case !tracked:
		return nil, true
	case request.Operation == admissionv1.Create:
		return nil, false // Whether the object exists must be looked up before the write is stored.
	case !kind.Workload || request.SubResource != "" || request.Operation == admissionv1.Delete:
		return nil, true
	case kind.Group != appsv1.GroupName || ptr.Deref(request.DryRun, false):
		return nil, false
	}
	var before, after outline
	// kube-apiserver has encoded both, so equal specs have equal bytes.
	if json.Unmarshal(request.OldObject.Raw, &before) != nil || json.Unmarshal(request.Object.Raw, &after) != nil || bytes.Equal(before.Spec, after.Spec) {
		return nil, false
	}
	return restamp(after.Metadata.Annotations, stampsFor(request, at)), true
}
