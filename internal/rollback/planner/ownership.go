package planner

import (
	"reflect"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v6/value"

	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/internal/rollback/handover"
)

// steeringManagers are the field managers of controllers that change objects which someone else deploys.
var steeringManagers = []string{
	"argo-rollouts", "rollouts-controller", "gatewayAPI", "flagger", "Reloader",
	"cainjector", "cert-manager-cainjector", "service-ca-operator", "cluster-network-operator", "glbc", "managed-certificate-controller",
}

func steers(manager string) bool {
	return slices.Contains(steeringManagers, manager) || strings.HasSuffix(manager, "cloud-controller-manager")
}

// These two fields have one owner for all their content, although a controller changes only a part.
var (
	rulesPath    = fieldpath.MakePathOrDie("spec", "rules")
	selectorPath = fieldpath.MakePathOrDie("spec", "selector")
)

type ownership struct {
	// controllers has the fields that a controller owns, or owned in the snapshot, unless someone else now does.
	controllers *fieldpath.Set
	all         *fieldpath.Set
}

func (s *Step) ownership() ownership {
	o, others := ownership{fieldpath.NewSet(), fieldpath.NewSet()}, fieldpath.NewSet()
	live := s.liveWriters()
	if !slices.ContainsFunc(slices.Concat(live, s.Writers), func(w inventory.Writer) bool { return steers(w.Manager) }) {
		return o
	}
	for i, writer := range slices.Concat(live, s.Writers) {
		paths := writer.Fields.Paths()
		if o.all = o.all.Union(paths); steers(writer.Manager) {
			o.controllers = o.controllers.Union(paths)
		} else if i < len(live) {
			others = others.Union(paths)
		}
	}
	o.controllers = o.controllers.Difference(others)
	return o
}

// liveWriters includes those who wrote through the subresource scale.
func (s *Step) liveWriters() []inventory.Writer {
	if s.Live == nil {
		return nil
	}
	var writers []inventory.Writer
	for _, entry := range s.Live.GetManagedFields() {
		if entry.Subresource != "status" && entry.FieldsV1 != nil {
			writers = append(writers, inventory.Writer{Manager: entry.Manager, Fields: inventory.NewFieldSet(entry.FieldsV1.GetRawBytes())})
		}
	}
	return writers
}

// keepControllerFields keeps what the field managers show to be a controller's.
// A deleted object loses only such labels and annotations, because it may not work without the rest.
func (s *Step) keepControllerFields() {
	o := s.ownership()
	leaves := o.all.Leaves()
	byRollouts := at(s.Current, "spec", "selector", rolloutsSelector) != nil || at(s.Target, "spec", "selector", rolloutsSelector) != nil
	for path := range o.controllers.All() {
		switch listItem := path[len(path)-1].FieldName == nil; {
		case !listItem && !leaves.Has(path), path.Equals(rulesPath), byRollouts && path.Equals(selectorPath):
		case s.Current != nil:
			overlay(s.Target.Object, s.Current.Object, path)
		case path[0].FieldName != nil && *path[0].FieldName == "metadata" && len(path) > 2:
			overlay(s.Target.Object, nil, path)
		}
	}
}

// overlay returns the target with what live has at the path, which may be nothing. It changes the target in place.
func overlay(target, live any, path fieldpath.Path) any {
	switch {
	case len(path) == 0:
		return runtime.DeepCopyJSONValue(live)
	case path[0].FieldName != nil:
		fields, _ := target.(map[string]any)
		liveFields, _ := live.(map[string]any)
		if fields == nil {
			fields = map[string]any{}
		}
		name := *path[0].FieldName
		if fields[name] = overlay(fields[name], liveFields[name], path[1:]); fields[name] == nil {
			delete(fields, name)
		}
		if len(fields) == 0 && !reflect.DeepEqual(live, fields) {
			return nil
		}
		return fields
	case path[0].Key != nil:
		return overlayItem(target, live, path)
	}
	return target
}

func overlayItem(target, live any, path fieldpath.Path) any {
	named := func(item any) bool {
		fields, _ := item.(map[string]any)
		return !slices.ContainsFunc(*path[0].Key, func(key value.Field) bool { return !value.Equals(key.Value, value.NewValueInterface(fields[key.Name])) })
	}
	list, _ := target.([]any)
	liveList, _ := live.([]any)
	switch i, j := slices.IndexFunc(list, named), slices.IndexFunc(liveList, named); {
	case i >= 0 && j >= 0:
		list[i] = overlay(list[i], liveList[j], path[1:])
	case len(path) > 1:
	case i >= 0:
		list = slices.Delete(list, i, i+1)
	case j >= 0:
		list = slices.Insert(list, min(j, len(list)), runtime.DeepCopyJSONValue(liveList[j]))
	}
	if len(list) == 0 {
		return nil
	}
	return list
}

// WrittenAfter reports whether the field managers show that a person or a deployment tool wrote the object after a time.
func (s Step) WrittenAfter(t time.Time) bool {
	return s.Live != nil && slices.ContainsFunc(s.Live.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool {
		routine := entry.Subresource == "status" || entry.Subresource == "scale" && s.around.autoscaledNow ||
			steers(entry.Manager) || entry.Manager == "kube-controller-manager" || entry.Manager == handover.FieldManager
		return !routine && entry.Time != nil && entry.Time.After(t)
	})
}
