// Package apply predicts the object that deploying a manifest would produce. It cannot ask the server, because a freeze
// refuses dry-runs too. A server default that this package does not know shows up as a change.
package apply

import (
	"encoding/json"
	"errors"
	"fmt"

	jsonpatch "github.com/evanphx/json-patch/v5"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/jsonmergepatch"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/kube-openapi/pkg/validation/spec"
	kubejson "sigs.k8s.io/json"
)

// Result is the two objects that admission would see.
type Result struct {
	// Before is nil for a create.
	Before, After *unstructured.Unstructured
	// Doubt says why the result may show a change where there is none.
	Doubt string
}

// BuiltIn reports whether the object is of one of Kubernetes' own kinds, which need no schema.
func BuiltIn(obj runtime.Object) bool {
	return scheme.Scheme.Recognizes(obj.GetObjectKind().GroupVersionKind())
}

// Manifest applies a manifest to the live object, which is nil if there is none. The schema gives
// the defaults of a custom kind, and may be nil.
func Manifest(manifest, live *unstructured.Unstructured, schema *spec.Schema) (Result, error) {
	var (
		in  inputs
		err error
	)
	if in.modified, err = asSent(manifest); err != nil {
		return Result{}, err
	}
	if live != nil {
		if in.original, err = lastDeployed(live); err != nil {
			return Result{}, err
		}
		if in.current, err = json.Marshal(live.Object); err != nil {
			return Result{}, err
		}
	}
	if !BuiltIn(manifest) {
		return in.custom(live, schema)
	}
	empty, err := scheme.Scheme.New(manifest.GroupVersionKind())
	if err != nil {
		return Result{}, err
	}
	unknown, err := kubejson.UnmarshalStrict(in.modified, empty.DeepCopyObject(), kubejson.DisallowUnknownFields)
	if err != nil {
		return Result{}, err
	}
	// The merge reports a last-applied annotation that cannot be parsed.
	dropped, _ := kubejson.UnmarshalStrict(in.original, empty.DeepCopyObject(), kubejson.DisallowUnknownFields)
	if unknown = append(unknown, dropped...); len(unknown) == 0 {
		return in.builtIn(empty)
	}
	// A newer cluster may know the field. Merge as untyped JSON, because the Go type would hide a change to it.
	result, err := in.custom(live, nil)
	result.Doubt = fmt.Sprintf("%v: it is misspelt or newer than this plugin, so the server's defaults may show as changes", unknown[0])
	return result, err
}

// asSent returns the manifest as kubectl sends it, which always has an annotations map.
// Without one, the merge would remove all of the live object's annotations.
func asSent(manifest *unstructured.Unstructured) ([]byte, error) {
	annotations, _, err := unstructured.NestedNullCoercingStringMap(manifest.Object, "metadata", "annotations")
	if err != nil {
		return nil, err
	}
	sent := manifest.DeepCopy()
	if delete(annotations, corev1.LastAppliedConfigAnnotation); annotations == nil {
		annotations = map[string]string{}
	}
	sent.SetAnnotations(annotations)
	return json.Marshal(sent.Object)
}

// inputs are the three sides of a three-way merge, as JSON. A create has only modified.
type inputs struct{ original, modified, current []byte }

func (in inputs) builtIn(empty runtime.Object) (result Result, err error) {
	before, after := empty.DeepCopyObject(), empty.DeepCopyObject()
	merged := in.modified
	if in.current != nil {
		if merged, err = in.strategicMerge(empty); err != nil {
			return Result{}, fmt.Errorf("merging it with the live object: %w", err)
		}
	}
	if err := kubejson.UnmarshalCaseSensitivePreserveInts(merged, after); err != nil {
		return Result{}, err
	}
	if in.current != nil {
		if err := kubejson.UnmarshalCaseSensitivePreserveInts(in.current, before); err != nil {
			return Result{}, err
		}
		keepAssigned(after, before)
		// Default the live object too. A default that this cluster does not set then does not show up as a change.
		if result.Before, err = defaulted(before); err != nil {
			return Result{}, err
		}
	}
	result.After, err = defaulted(after)
	return result, err
}

func (in inputs) strategicMerge(empty runtime.Object) ([]byte, error) {
	keys, err := strategicpatch.NewPatchMetaFromStruct(empty)
	if err != nil {
		return nil, err
	}
	patch, err := strategicpatch.CreateThreeWayMergePatch(in.original, in.modified, in.current, keys, true)
	if err != nil {
		return nil, err
	}
	return strategicpatch.StrategicMergePatchUsingLookupPatchMeta(in.current, patch, keys)
}

func (in inputs) custom(live *unstructured.Unstructured, schema *spec.Schema) (Result, error) {
	result, merged := Result{After: &unstructured.Unstructured{}}, in.modified
	if live != nil {
		patch, err := jsonmergepatch.CreateThreeWayJSONMergePatch(in.original, in.modified, in.current)
		if err == nil {
			merged, err = jsonpatch.MergePatch(in.current, patch)
		}
		if err != nil {
			return Result{}, fmt.Errorf("merging it with the live object: %w", err)
		}
		result.Before = live.DeepCopy()
	}
	if err := result.After.UnmarshalJSON(merged); err != nil {
		return Result{}, err
	}
	structure := structural(schema)
	return result, errors.Join(conform(result.Before, structure), conform(result.After, structure))
}
