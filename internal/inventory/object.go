package inventory

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/telark/apiserver/internal/gitops"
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
	Source   gitops.Source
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

// Parser reads objects.
type Parser struct {
	// Key keeps digests from giving away values that are short enough to guess.
	Key []byte
}

// Parse reads an object of the given kind. Those of Kubernetes itself must be typed.
func (p Parser) Parse(kind Kind, obj runtime.Object) (*Object, error) {
	meta, ok := obj.(metav1.Object)
	if !ok {
		return nil, fmt.Errorf("a %T is not a %s", obj, kind.Name)
	}
	o := &Object{
		ObjectMeta: metav1.ObjectMeta{Namespace: meta.GetNamespace(), Name: meta.GetName(), UID: meta.GetUID(), ResourceVersion: meta.GetResourceVersion()},
		Kind:       kind,
		Labelled:   labelledApplication(meta.GetLabels()),
	}
	o.Source, o.Managed = gitops.SourceOf(meta), gitops.Manager(meta)
	if o.describe(obj); o.LeftOut {
		return o, nil
	}
	for _, owner := range meta.GetOwnerReferences() {
		o.Follows = append(o.Follows, Local{KindFor(schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind)).Name, owner.Name})
	}
	if owner := OwnerOf(meta); owner.Name != "" {
		o.Owner = &owner
	}
	if o.Workload != nil {
		o.Labelled = cmp.Or(o.Labelled, labelledApplication(o.Workload.PodLabels), o.Name)
	}
	manifest, err := Manifest(kind, obj)
	if err != nil {
		return nil, err
	}
	return o, p.digest(o, manifest)
}

func (p Parser) digest(o *Object, manifest *unstructured.Unstructured) (err error) {
	keyID := ""
	if o.HoldsValues() {
		keyID = p.keyed("key id")[:4] + ":"
		MapValues(manifest, p.keyed)
	}
	if o.Manifest, err = json.Marshal(manifest.Object); err != nil {
		return err
	}
	sum := func() string {
		encoded, _ := json.Marshal(manifest.Object) // It has just been encoded once.
		hash := sha256.Sum256(encoded)
		return keyID + hex.EncodeToString(hash[:8])
	}
	if o.Kind.Custom {
		delete(manifest.Object, "apiVersion") // It may be written at another version than it is read at.
	} else {
		unstructured.RemoveNestedField(manifest.Object, "spec", "replicas")
	}
	o.Digest = sum()
	if o.Signature = o.Digest; o.Kind.Name == Service {
		ports, _, _ := unstructured.NestedFieldNoCopy(manifest.Object, "spec", "ports")
		listed, _ := ports.([]any)
		for _, port := range listed {
			delete(port.(map[string]any), "nodePort")
		}
		o.Signature = sum()
	}
	return nil
}

func (p Parser) keyed(value string) string {
	mac := hmac.New(sha256.New, p.Key)
	mac.Write([]byte(value))
	return hex.EncodeToString(mac.Sum(nil)[:12])
}
