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
	_, listed := find(func(k Kind) bool { return k.Group == group })
	return !listed && !scheme.Scheme.IsGroupRegistered(group) && group != v1alpha1.GroupVersion.Group
}

// KindFor returns a kind of the inventory, or else a custom one, whose resource is then a guess.
func KindFor(gvk schema.GroupVersionKind) Kind {
	if kind, listed := KindNamed(gvk.Kind); listed && !IsCustom(gvk.Group) {
		return kind
	}
	resource, _ := meta.UnsafeGuessKindToResource(gvk)
	kind := Kind{GroupVersionResource: resource, Name: gvk.Kind, Custom: true}
	if _, taken := KindNamed(gvk.Kind); taken { // Such as Knative's Service.
		kind.Name += "." + gvk.Group
	}
	return kind
}

// KindIn is KindFor with the resource that the cluster has for the kind, if it has the kind.
func KindIn(mapper meta.RESTMapper, gvk schema.GroupVersionKind) Kind {
	kind := KindFor(gvk)
	if kind.Custom {
		if mapping, err := mapper.RESTMapping(gvk.GroupKind(), gvk.Version); err == nil {
			kind.GroupVersionResource = mapping.Resource
		}
	}
	return kind
}

// KindAt returns the kind that a status names. It gives an apiVersion only for a custom one.
func KindAt(apiVersion, name string) Kind {
	if kind, listed := KindNamed(name); listed {
		return kind
	}
	return KindFor(schema.FromAPIVersionAndKind(apiVersion, BareKind(name)))
}

// BareKind returns the name of a kind as a manifest spells it.
func BareKind(name string) string {
	bare, _, _ := strings.Cut(name, ".")
	return bare
}

// CustomAPIVersion returns what a status needs beside the kind's name.
func (k Kind) CustomAPIVersion() string {
	if !k.Custom {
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

// OwnerOf returns an object's controller if that is a custom resource, or else the first owner that is
// one: OLM marks none as the controller.
func OwnerOf(obj metav1.Object) (owner Owner) {
	for _, ref := range obj.GetOwnerReferences() {
		gvk := schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind)
		if IsCustom(gvk.Group) && (owner.Name == "" || ref.Controller != nil && *ref.Controller) {
			owner = Owner{KindFor(gvk), ref.Name}
		}
	}
	return owner
}

// Owners returns an object's owner, that one's owner and so on, as far as find has them. Top is the last
// that is named, whether or not it was found.
func Owners(o *Object, find func(Local) *Object) (chain []*Object, top Owner) {
	const maxDepth = 8 // Owners may form a circle.
	for ; o.Owner != nil && len(chain) < maxDepth; chain = append(chain, o) {
		top = *o.Owner
		if o = find(top.Local()); o == nil || o.Kind.Group != top.Kind.Group {
			break
		}
	}
	return chain, top
}

// describeCustom knows of one kind that takes its spec from a ConfigMap, which a rollback must then restore.
func (o *Object) describeCustom(obj *unstructured.Unstructured) {
	if o.Kind.GroupVersionKind().GroupKind() == (schema.GroupKind{Group: "naftiko.io", Kind: "Capability"}) {
		if name, _, _ := unstructured.NestedString(obj.Object, "spec", "specRef", "configMap"); name != "" {
			o.Reads = []Local{{ConfigMap, name}}
		}
	}
}
