package helmrecord

import (
	"encoding/base64"
	"fmt"
	"maps"
	"reflect"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/telark/apiserver/internal/inventory"
)

// agreement reports whether a live object has all that a document asks for, and counts those values.
func agreement(d document, live Object) (values int, agrees bool) {
	asked := (&unstructured.Unstructured{Object: d.content}).DeepCopy()
	delete(asked.Object, "apiVersion")
	delete(asked.Object, "status")
	if d.ref.Kind == inventory.Secret {
		text, _ := asked.Object["stringData"].(map[string]any)
		delete(asked.Object, "stringData")
		for key, value := range text {
			// If data is not a map, the object does not agree anyway.
			_ = unstructured.SetNestedField(asked.Object, base64.StdEncoding.EncodeToString(fmt.Append(nil, value)), "data", key)
		}
	}
	// Scaling does not make an object another revision's.
	wanted, _, _ := unstructured.NestedFieldNoCopy(asked.Object, "spec", "replicas")
	if actual, _, _ := unstructured.NestedFieldNoCopy(live.Object, "spec", "replicas"); !sameValue(actual, wanted) {
		unstructured.RemoveNestedField(asked.Object, "spec", "replicas")
	}
	if values, agrees = contains(live.Object, asked.Object); agrees || live.AdmittedFrom == nil {
		return values, agrees
	}
	asAsked := maps.Clone(live.Object)
	asAsked["spec"] = asked.Object["spec"]
	if values, agrees = contains(asAsked, asked.Object); agrees && live.AdmittedFrom(asked) {
		return values, true
	}
	return 0, false
}

func contains(live, asked any) (values int, agrees bool) {
	switch wanted := asked.(type) {
	case nil:
		return 0, true
	case map[string]any:
		fields, _ := live.(map[string]any)
		for name, value := range wanted {
			count, agrees := contains(fields[name], value)
			if !agrees {
				return 0, false
			}
			values += count
		}
		return values, true
	case []any:
		return containsItems(live, wanted)
	}
	if sameValue(live, asked) {
		return 1, true
	}
	return 0, reflect.ValueOf(asked).IsZero() && (live == nil || asked == "") // Kubernetes omits it, or fills it in.
}

// containsItems allows for the items that a webhook or a person has added.
func containsItems(live any, wanted []any) (values int, agrees bool) {
	items, _ := live.([]any)
	for _, value := range wanted {
		best := -1
		for _, item := range items {
			if count, agrees := contains(item, value); agrees {
				best = max(best, count)
			}
		}
		if best < 0 {
			return 0, false
		}
		values += best
	}
	return values, true
}

// sameValue knows that Kubernetes stores the quantity 0.5 as "500m". Versions such as "1.10" and "1.1" stay apart.
func sameValue(live, asked any) bool {
	text := fmt.Sprint(asked)
	if live == nil || fmt.Sprint(live) == text {
		return live != nil
	}
	quantity, err := resource.ParseQuantity(text)
	return err == nil && quantity.String() == live
}
