package inventory

import (
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/telark/apiserver/internal/gitops/marks"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// Local names an object in the namespace at hand.
type Local struct{ Kind, Name string }

// Object is all that Telark keeps in memory of a Kubernetes object. It is never changed once parsed.
type Object struct {
	// ObjectMeta has only the name, the namespace, the UID and the resourceVersion.
	metav1.ObjectMeta
	Kind Kind
	// LeftOut is true for what the cluster or a tool makes for its own use.
	LeftOut bool

	// Manifest is JSON. Where the kind holds values, it has keyed digests in their place.
	Manifest []byte
	// Size is about what the whole manifest takes as JSON, values included.
	Size int
	// Digest is of the manifest without replicas, which are written and attributed apart.
	Digest string
	// Signature is a digest that is the same before admission as after.
	Signature string

	// Labelled is the value that names the object's application, if any.
	Labelled string
	// Follows lists the objects whose applications this one joins, failing a label.
	Follows []Local
	// Owner is nil unless an operator writes the object.
	Owner *Owner
	// Reads lists what the operator of a custom resource takes its spec from.
	Reads []Local
	// Selector, of a Service, selects the pods whose applications it joins, failing a label.
	Selector map[string]string
	// Routes are a Service's mappings or an Ingress's rules.
	Routes []string
	Ports  []int32

	Workload *Workload
	Managed  v1alpha1.Managed
	Source   marks.Source
}

// Ref names the object.
func (o *Object) Ref() v1alpha1.ResourceRef {
	return v1alpha1.ResourceRef{Namespace: o.Namespace, Kind: o.Kind.Name, Name: o.Name}
}

// Local names the object within its namespace.
func (o *Object) Local() Local { return Local{o.Kind.Name, o.Name} }

// HoldsValues reports whether the manifest lacks the object's values.
func (o *Object) HoldsValues() bool { return o.Kind.Name == ConfigMap || o.Kind.Name == Secret }

// Content returns a fresh copy of the manifest.
func (o *Object) Content() *unstructured.Unstructured {
	content := &unstructured.Unstructured{}
	_ = content.UnmarshalJSON(o.Manifest) // Parse wrote it.
	return content
}

// Fingerprint changes whenever the manifest does.
func (o *Object) Fingerprint() Fingerprint {
	if o.Workload == nil || o.Workload.Replicas == nil {
		return Fingerprint(o.Digest)
	}
	return Fingerprint(o.Digest + "/" + strconv.Itoa(int(*o.Workload.Replicas)))
}

// Fingerprint is [key id:]digest[/replicas].
type Fingerprint string

// Split returns the digest, and the replicas where the kind has them.
func (f Fingerprint) Split() (digest, replicas string) {
	digest, replicas, _ = strings.Cut(string(f), "/")
	return digest, replicas
}

// Differs is false for digests made with different keys, of which nothing can be told.
func (f Fingerprint) Differs(other Fingerprint) bool {
	key, _, keyed := strings.Cut(string(f), ":")
	return f != other && (!keyed || strings.HasPrefix(string(other), key+":"))
}
