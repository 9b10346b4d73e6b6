package inventory

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/telark/apiserver/internal/gitops/marks"
)

// Parser reads objects.
type Parser struct {
	// Key is the HMAC key for digests, and for the values of ConfigMaps and Secrets.
	// With a plain hash, whoever sees a digest could test guesses of a value against it.
	Key []byte
}

// Parse reads an object of the given kind. An object of a built-in kind must be typed, not unstructured.
func (p Parser) Parse(kind Kind, obj runtime.Object) (*Object, error) {
	meta, ok := obj.(metav1.Object)
	if !ok {
		return nil, fmt.Errorf("a %T is not a %s", obj, kind.Name)
	}
	o := &Object{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: meta.GetNamespace(), Name: meta.GetName(), GenerateName: meta.GetGenerateName(),
			UID: meta.GetUID(), ResourceVersion: meta.GetResourceVersion(), DeletionTimestamp: meta.GetDeletionTimestamp(),
		},
		Kind:     kind,
		Labelled: labelledApplication(meta.GetLabels()),
	}
	o.Source, o.Managed = marks.SourceOf(meta), marks.Manager(meta)
	if o.describe(obj); o.LeftOut {
		return o, nil
	}
	o.Release, o.Writers = releaseOf(meta.GetLabels(), o.Workload), WritersOf(meta)
	for _, writer := range o.Writers {
		o.Size += len(writer.Fields.String())
	}
	o.Trace, o.HoldsLock = traceOf(kind, meta), holdsLock(meta)
	for _, owner := range meta.GetOwnerReferences() {
		o.Follows = append(o.Follows, Local{KindFor(schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind)).Name, owner.Name})
	}
	if owner := OwnerOf(meta); owner.Name != "" {
		o.Owner = &owner
	}
	if o.Workload != nil || kind.Custom {
		o.need(HelmRelease, meta.GetAnnotations()[HelmReleaseAnnotation])
	}
	if o.Workload != nil {
		o.Labelled = cmp.Or(o.Labelled, labelledApplication(o.Workload.PodLabels), o.Name)
	}
	manifest, err := Manifest(kind, obj)
	if err != nil {
		return nil, err
	}
	return o, p.digest(o, obj, manifest)
}

func (p Parser) digest(o *Object, obj runtime.Object, manifest *unstructured.Unstructured) (err error) {
	keyID := ""
	if o.HoldsValues() {
		keyID = p.keyID()
		MapValues(manifest, func(value string) string {
			o.Size += len(value)
			return p.mac(value)
		})
	}
	if o.Manifest, err = json.Marshal(manifest.Object); err != nil {
		return err
	}
	o.Size += len(o.Manifest)
	sum := func() string {
		encoded, _ := json.Marshal(manifest.Object) // It has just been encoded once.
		hash := sha256.Sum256(encoded)
		return p.Keyed(keyID + hex.EncodeToString(hash[:8]))
	}
	if o.Kind.Custom || o.Kind.IsRoute() {
		// A client may write the object at a different version from the one that Telark reads.
		delete(manifest.Object, "apiVersion")
	} else {
		unstructured.RemoveNestedField(manifest.Object, "spec", "replicas")
	}
	o.Digest = sum()
	if o.Signature = o.Digest; removeUnsettled(manifest, obj) {
		o.Signature = sum()
	}
	return nil
}

// Keyed returns a digest or a fingerprint in its keyed form. One that has a key already is returned as it is.
// The keyed form derives from the plain hash, so a plain one that is stored converts without its manifest.
func (p Parser) Keyed(fingerprint string) string {
	if fingerprint == "" || strings.Contains(fingerprint, ":") {
		return fingerprint
	}
	digest, _ := Fingerprint(fingerprint).Split()
	return p.keyID() + p.mac("digest " + digest)[:16] + fingerprint[len(digest):]
}

// Made reports whether a fingerprint was made with the parser's key.
func (p Parser) Made(f Fingerprint) bool { return strings.HasPrefix(string(f), p.keyID()) }

func (p Parser) keyID() string { return p.mac("key id")[:4] + ":" }

func (p Parser) mac(value string) string {
	mac := hmac.New(sha256.New, p.Key)
	mac.Write([]byte(value))
	return hex.EncodeToString(mac.Sum(nil)[:12])
}

// ParseManifest reads a manifest that still has its values, such as one from a snapshot.
func (p Parser) ParseManifest(manifest *unstructured.Unstructured) (*Object, error) {
	kind := KindFor(manifest.GroupVersionKind())
	obj, err := kind.Convert(manifest)
	if err != nil {
		return nil, fmt.Errorf("reading %s %s: %w", kind.Name, manifest.GetName(), err)
	}
	return p.Parse(kind, obj)
}
