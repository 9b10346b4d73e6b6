package access

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// provenanceAnnotation is one that the API server hides, and never accepts from a client.
const provenanceAnnotation = "internal.telark.io/provenance"

// provenance is what keeps a reference by name from coming to mean something that its writer never chose.
type provenance struct {
	Creator string `json:"creator,omitempty"`
	// Tool is the GitOps tool that keeps the object's references, if one does.
	Tool string `json:"tool,omitempty"`
	// Claimed holds the names of a User that someone who is no admin gave it.
	Claimed []string `json:"claimed,omitempty"`
	// Reserved holds the references that count only for an object that the given writer creates.
	Reserved map[string]string `json:"reserved,omitempty"`
}

func provenanceOf(obj metav1.Object) (p provenance) {
	if encoded, ok := obj.GetAnnotations()[provenanceAnnotation]; ok {
		_ = json.Unmarshal([]byte(encoded), &p) // Only Telark writes it.
	}
	return p
}

func (p provenance) store(obj metav1.Object) {
	encoded, _ := json.Marshal(p) // Plain data always encodes.
	annotations := maps.Clone(obj.GetAnnotations())
	if annotations == nil {
		annotations = map[string]string{}
	}
	annotations[provenanceAnnotation] = string(encoded)
	obj.SetAnnotations(annotations)
}

func (p *provenance) reserve(ref Ref, writer string) {
	if p.Reserved == nil {
		p.Reserved = map[string]string{}
	}
	p.Reserved[ref.String()] = writer
}

// Writer is who writes a user, a group or a role.
type Writer struct {
	Name string
	// GitOps is whether a GitOps tool applies the object.
	GitOps bool
	// Unrestricted is whether the writer could grant anything.
	Unrestricted bool
}

func (w Writer) String() string {
	if w.GitOps {
		return "gitops:" + w.Name
	}
	return "user:" + w.Name
}

// RecordWrite notes on obj who writes it. For a new one, old is empty. It returns the references
// that the write adds to what does not exist.
func (d *Directory) RecordWrite(obj, old metav1.Object, by Writer) (missing []Ref) {
	p, refs, oldRefs := provenanceOf(old), refsOf(obj), refsOf(old)
	if old.GetUID() == "" {
		p.Creator = by.String()
	}
	if user, ok := obj.(*v1alpha1.User); ok {
		p.Claimed = slices.DeleteFunc(NamesOf(user), func(name string) bool {
			return !slices.Contains(p.Claimed, name) && (by.Unrestricted || slices.Contains(NamesOf(old.(*v1alpha1.User)), name))
		})
	}
	if by.GitOps && (p.Tool == "" || !slices.Equal(refs, oldRefs)) {
		p.Tool = by.String()
	}
	maps.DeleteFunc(p.Reserved, func(key, _ string) bool {
		return !slices.ContainsFunc(refs, func(ref Ref) bool { return ref.String() == key })
	})
	for _, ref := range refs {
		if _, exists := d.creatorOf(ref); !exists && !slices.Contains(oldRefs, ref) {
			// Or the writer would come to have granted whatever someone else puts under that name.
			if missing = append(missing, ref); !by.Unrestricted {
				p.reserve(ref, by.String())
			}
		}
	}
	p.store(obj)
	return missing
}

// Withdraw takes a reference out of holder, and reports whether that changed it. One that a GitOps
// tool keeps stays, since the tool would put it back; if its target is going, it is reserved for that tool.
func Withdraw(holder metav1.Object, ref Ref, deleted bool) (changed bool) {
	list, p := refLists(holder)[ref.Resource], provenanceOf(holder)
	switch {
	case list == nil || !slices.Contains(*list, ref.Name):
		return false
	case p.Tool == "":
		*list = slices.DeleteFunc(*list, func(name string) bool { return name == ref.Name })
		delete(p.Reserved, ref.String())
	case deleted && p.Reserved[ref.String()] != p.Tool:
		p.reserve(ref, p.Tool)
	default:
		return false
	}
	p.store(holder)
	return true
}

// Slim drops the metadata that no decision needs, which is most of an object's size.
func Slim(obj metav1.Object) {
	obj.SetManagedFields(nil)
	maps.DeleteFunc(obj.GetAnnotations(), func(key, _ string) bool { return key != provenanceAnnotation })
}

// Claimed reports whether someone who is no admin gave a User a name, which may then be another's.
func Claimed(user *v1alpha1.User, name string) bool {
	return slices.ContainsFunc(provenanceOf(user).Claimed, func(claimed string) bool { return strings.EqualFold(claimed, name) })
}
