package observer

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"gomodules.xyz/jsonpatch/v2"
	admissionv1 "k8s.io/api/admission/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	"github.com/telark/apiserver/internal/history/authorlog"
	"github.com/telark/apiserver/internal/history/change"
	"github.com/telark/apiserver/internal/inventory"
)

// A write is a request with its objects decoded. Before is nil for a create, and after for a delete.
type write struct {
	*admissionv1.AdmissionRequest
	kind          inventory.Kind
	before, after runtime.Object
}

// An observation has no record for a write that changes nothing that Telark tracks, or that cannot succeed.
type observation struct {
	record  *authorlog.Record
	patches []jsonpatch.Operation
	err     error
}

// trackedKind returns false for a write that makes no history.
func (o *Observer) trackedKind(ctx context.Context, request *admissionv1.AdmissionRequest) (inventory.Kind, bool, error) {
	kind, known := inventory.KindOf(schema.GroupResource{Group: request.Resource.Group, Resource: request.Resource.Resource})
	if inventory.IsCustom(request.Resource.Group) && request.SubResource == "" { // It may own a workload.
		kind, known = inventory.KindFor(schema.GroupVersionKind(request.Kind)), true
	}
	hidden, err := o.Hidden(ctx)
	return kind, err == nil && known && !slices.Contains(hidden, request.Namespace), err
}

func (o *Observer) observe(ctx context.Context, request *admissionv1.AdmissionRequest, at time.Time) observation {
	kind, tracked, err := o.trackedKind(ctx, request)
	if !tracked {
		return observation{err: err}
	}
	w := write{AdmissionRequest: request, kind: kind}
	if w.before, err = w.decode(request.OldObject.Raw); err != nil {
		return observation{err: err}
	}
	if w.after, err = w.decode(request.Object.Raw); err != nil {
		return observation{err: err}
	}
	record, changes, err := o.describe(w, at)
	if err != nil {
		return observation{err: err}
	}
	if !changes || ptr.Deref(request.DryRun, false) {
		return observation{patches: w.stamp(annotationsOf(w.before))}
	}
	patches := w.stamp(stampsFor(request, at))
	if o.futile(ctx, w) {
		return observation{patches: patches}
	}
	return observation{record: &record, patches: patches}
}

func (w write) decode(raw []byte) (runtime.Object, error) {
	switch {
	case len(raw) == 0:
		return nil, nil
	case w.SubResource == "scale":
		scale := &autoscalingv1.Scale{}
		return scale, json.Unmarshal(raw, scale)
	default:
		return w.kind.Decode(raw)
	}
}

// describe returns the record of a write, and whether it changes anything that Telark tracks.
func (o *Observer) describe(w write, at time.Time) (record authorlog.Record, changes bool, err error) {
	subject := w.after
	if subject == nil {
		subject = w.before
	}
	named := subject.(metav1.Object) // The request of a deletecollection has no name.
	record = authorlog.Record{
		Time: at, User: w.UserInfo.Username,
		Object: authorlog.KeyOf(w.Namespace, w.kind.Name, named.GetName(), named.GetGenerateName()),
	}
	if scale, ok := subject.(*autoscalingv1.Scale); ok {
		record.Replicas = &scale.Spec.Replicas
		return record, w.before == nil || w.before.(*autoscalingv1.Scale).Spec.Replicas != scale.Spec.Replicas, nil
	}
	after, err := o.Parser.Parse(w.kind, subject)
	if record.Deleted = w.after == nil; err != nil || after.LeftOut || record.Deleted {
		return record, err == nil && !after.LeftOut, err
	}
	var (
		was      inventory.Fingerprint
		wasTrace int64
	)
	if w.before != nil {
		before, err := o.Parser.Parse(w.kind, w.before)
		if err != nil {
			return record, false, err
		}
		was, wasTrace, record.Previous = before.Fingerprint(), before.Trace.At, before.Signature
		if before.Digest != after.Digest {
			record.Fields = change.FieldsChanged(before, after)
		}
	}
	wasDigest, wasReplicas := was.Split()
	digest, replicas := after.Fingerprint().Split()
	if digest != wasDigest {
		record.Signature = after.Signature
	}
	if after.Trace.At > wasTrace { // A write that only removes fields sets no time.
		record.Trace = after.Trace.At
	}
	if digest != wasDigest && digest != after.Signature {
		record.Digest = digest
	}
	if replicas != wasReplicas {
		record.Replicas = after.Workload.Replicas
	}
	return record, was != after.Fingerprint(), nil
}
