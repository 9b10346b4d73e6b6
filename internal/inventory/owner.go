package inventory

import (
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// IsCustom reports whether a group is one that an operator has added to the cluster.
func IsCustom(group string) bool {
	_, listed := find(func(k Kind) bool { return k.Group == group && !k.IsRoute() })
	return !listed && !scheme.Scheme.IsGroupRegistered(group) && group != v1alpha1.GroupVersion.Group
}

// KindFor returns the matching entry of Kinds.
// For any other kind it returns a custom Kind with a guessed resource name.
func KindFor(gvk schema.GroupVersionKind) Kind {
	switch kind, listed := KindNamed(gvk.Kind); {
	case kind.IsRoute() && gvk.Group == kind.Group:
		kind.Version = gvk.Version
		return kind
	case listed && !IsCustom(gvk.Group):
		return kind
	}
	resource, _ := meta.UnsafeGuessKindToResource(gvk)
	kind := Kind{GroupVersionResource: resource, Name: gvk.Kind, Custom: true}
	if _, taken := KindNamed(gvk.Kind); taken { // Such as Knative's Service.
		kind.Name += "." + gvk.Group
	}
	return kind
}

// KindIn is like KindFor, but looks up the resource name of a custom kind, and the preferred version of a route.
// It keeps the guess if the lookup fails.
func KindIn(mapper meta.RESTMapper, gvk schema.GroupVersionKind) Kind {
	kind := KindFor(gvk)
	if !kind.Custom && !kind.IsRoute() {
		return kind
	}
	versions := []string{gvk.Version}
	if kind.IsRoute() {
		versions = nil
	}
	if mapping, err := mapper.RESTMapping(gvk.GroupKind(), versions...); err == nil {
		kind.GroupVersionResource = mapping.Resource
	}
	return kind
}

// KindAt returns the kind for an apiVersion and a kind name from an Application's status.
// The status has an apiVersion only for custom kinds and routes.
func KindAt(apiVersion, name string) Kind {
	if kind, listed := KindNamed(name); listed && (!kind.IsRoute() || apiVersion == "") {
		return kind
	}
	return KindFor(schema.FromAPIVersionAndKind(apiVersion, BareKind(name)))
}

// BareKind returns the name of a kind as a manifest spells it.
func BareKind(name string) string {
	bare, _, _ := strings.Cut(name, ".")
	return bare
}

// CustomAPIVersion returns the apiVersion to store in an Application's status. It is empty if the kind has a fixed one.
func (k Kind) CustomAPIVersion() string {
	if !k.Custom && !k.IsRoute() {
		return ""
	}
	return k.GroupVersion().String()
}

// Owner is the custom resource whose operator writes an object. The zero Owner is none.
type Owner struct {
	Kind Kind
	Name string
}

// Local names the owner in the object's namespace.
func (o Owner) Local() Local { return Local{o.Kind.Name, o.Name} }

func (o Owner) String() string { return o.Kind.Name + " " + o.Name }

// OwnerOf returns the custom resource that owns an object. It prefers the controller reference.
// Otherwise it takes the first custom owner, because OLM marks no owner as the controller.
func OwnerOf(obj metav1.Object) (owner Owner) {
	for _, ref := range obj.GetOwnerReferences() {
		gvk := schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind)
		if IsCustom(gvk.Group) && (owner.Name == "" || ref.Controller != nil && *ref.Controller) {
			owner = Owner{KindFor(gvk), ref.Name}
		}
	}
	return owner
}

// Owners follows an object's chain of owners for as long as find returns them.
// Top is the last owner that is referenced, even if find did not return it.
func Owners(o *Object, find func(Local) *Object) (chain []*Object, top Owner) {
	const maxDepth = 8 // Owner references may form a cycle.
	for ; o.Owner != nil && len(chain) < maxDepth; chain = append(chain, o) {
		top = *o.Owner
		if o = find(top.Local()); o == nil || o.Kind.Group != top.Kind.Group {
			break
		}
	}
	return chain, top
}

// describeCustom handles a Capability that takes its spec from a ConfigMap. A rollback must restore that ConfigMap too.
func (o *Object) describeCustom(obj *unstructured.Unstructured) {
	if o.Kind.GroupVersionKind().GroupKind() == (schema.GroupKind{Group: "naftiko.io", Kind: "Capability"}) {
		if name, _, _ := unstructured.NestedString(obj.Object, "spec", "specRef", "configMap"); name != "" {
			o.Reads = []Local{{ConfigMap, name}}
		}
	}
}
