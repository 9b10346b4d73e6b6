// Package observer is the mutating webhook that sees who writes what, and who tries what a plan
// forbids. It never denies, and never alters a write that changes nothing.
package observer

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"gomodules.xyz/jsonpatch/v2"
	admissionv1 "k8s.io/api/admission/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/telark/apiserver/internal/enforcement"
	"github.com/telark/apiserver/internal/evidence"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/internal/ledger"
	"github.com/telark/apiserver/internal/verdict"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// Observer handles admission requests.
type Observer struct {
	Parser     inventory.Parser
	Judge      *verdict.Judge
	Ledger     *ledger.Writer
	Violations *evidence.Recorder
	Policies   *enforcement.Installer
	Mapper     meta.RESTMapper
	// Hidden returns the namespaces that Telark leaves alone.
	Hidden func(context.Context) ([]string, error)
}

var _ admission.Handler = (*Observer)(nil)

// Handle allows every request, whatever goes wrong.
func (o *Observer) Handle(ctx context.Context, request admission.Request) admission.Response {
	verdicts, judgeErr := o.judge(ctx, &request.AdmissionRequest)
	patches, err := o.observe(ctx, &request.AdmissionRequest, verdicts)
	if err := errors.Join(judgeErr, err); err != nil {
		log.FromContext(ctx).Error(err, "A write goes unrecorded")
	}
	return admission.Patched("", patches...)
}

// A write is a request with its objects decoded. The side that a create or a delete lacks is nil.
type write struct {
	*admissionv1.AdmissionRequest
	kind          inventory.Kind
	before, after runtime.Object
}

func (o *Observer) observe(ctx context.Context, request *admissionv1.AdmissionRequest, verdicts []verdict.Verdict) ([]jsonpatch.Operation, error) {
	kind, known := inventory.KindOf(schema.GroupResource{Group: request.Resource.Group, Resource: request.Resource.Resource})
	if inventory.IsCustom(request.Resource.Group) && request.SubResource == "" { // It may own a workload.
		kind, known = inventory.KindFor(schema.GroupVersionKind(request.Kind)), true
	}
	hidden, err := o.Hidden(ctx)
	if err != nil || !known || slices.Contains(hidden, request.Namespace) {
		return nil, err
	}
	w := write{AdmissionRequest: request, kind: kind}
	if w.before, err = w.decode(request.OldObject.Raw); err != nil {
		return nil, err
	}
	if w.after, err = w.decode(request.Object.Raw); err != nil {
		return nil, err
	}
	record, changes, err := o.describe(w)
	if err != nil {
		return nil, err
	}
	if !changes || ptr.Deref(request.DryRun, false) {
		return w.stamp(stampsOf(w.before)), nil
	}
	return w.stamp(map[string]string{
		inventory.ModifiedByAnnotation:        record.User,
		inventory.ModifiedAtAnnotation:        record.Time.Format(time.RFC3339),
		inventory.ModifiedOperationAnnotation: string(request.Operation),
	}), o.record(record, verdicts)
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
func (o *Observer) describe(w write) (record ledger.Record, changes bool, err error) {
	subject := w.after
	if subject == nil {
		subject = w.before
	}
	record = ledger.Record{
		Time: time.Now().UTC(), User: w.UserInfo.Username,
		// The request of a deletecollection has no name.
		Object: v1alpha1.ResourceRef{Namespace: w.Namespace, Kind: w.kind.Name, Name: subject.(metav1.Object).GetName()}.String(),
	}
	if scale, ok := subject.(*autoscalingv1.Scale); ok {
		record.Replicas = &scale.Spec.Replicas
		return record, w.before == nil || w.before.(*autoscalingv1.Scale).Spec.Replicas != scale.Spec.Replicas, nil
	}
	after, err := o.Parser.Parse(w.kind, subject)
	if record.Deleted = w.after == nil; err != nil || after.LeftOut || record.Deleted {
		return record, err == nil && !after.LeftOut, err
	}
	var was inventory.Fingerprint
	if w.before != nil {
		before, err := o.Parser.Parse(w.kind, w.before)
		if err != nil {
			return record, false, err
		}
		was, record.Previous = before.Fingerprint(), before.Signature
	}
	wasDigest, wasReplicas := was.Split()
	digest, replicas := after.Fingerprint().Split()
	if digest != wasDigest {
		record.Signature = after.Signature
	}
	if replicas != wasReplicas {
		record.Replicas = after.Workload.Replicas
	}
	return record, was != after.Fingerprint(), nil
}

func (o *Observer) record(record ledger.Record, verdicts []verdict.Verdict) error {
	record.Plans, record.Refused = verdict.Names(verdicts), slices.ContainsFunc(verdicts, func(v verdict.Verdict) bool { return v.Refused })
	if !o.Ledger.Append(record) {
		return errors.New("the ledger's queue is full")
	}
	return nil
}

var stamps = []string{inventory.ModifiedByAnnotation, inventory.ModifiedAtAnnotation, inventory.ModifiedOperationAnnotation}

func stampsOf(obj runtime.Object) map[string]string {
	if obj == nil {
		return nil
	}
	return obj.(metav1.Object).GetAnnotations()
}

// stamp returns the patch that gives a workload the wanted stamps. They go on the workload and not
// on its pods, so they cause no rollout. Putting the old ones back is what keeps a replace that
// drops them, or a write that forges them, from changing anything.
func (w write) stamp(wanted map[string]string) []jsonpatch.Operation {
	if !w.kind.Workload || w.SubResource != "" || w.after == nil {
		return nil
	}
	var patches []jsonpatch.Operation
	sent := stampsOf(w.after)
	for _, key := range stamps {
		path := "/metadata/annotations/" + strings.ReplaceAll(key, "/", "~1")
		switch {
		case sent[key] == wanted[key]:
		case wanted[key] == "":
			patches = append(patches, jsonpatch.NewOperation("remove", path, nil))
		default:
			patches = append(patches, jsonpatch.NewOperation("add", path, wanted[key]))
		}
	}
	if len(patches) > 0 && len(sent) == 0 {
		patches = slices.Insert(patches, 0, jsonpatch.NewOperation("add", "/metadata/annotations", struct{}{}))
	}
	return patches
}
