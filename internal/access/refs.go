package access

import (
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// Ref names a user, a group or a role.
type Ref struct{ Resource, Name string }

func (r Ref) String() string { return r.Resource + "/" + r.Name }

// The resources that refer to each other.
const (
	Users  = "users"
	Groups = "groups"
	Roles  = "accessroles"
)

// RefTo returns the reference to a User, a Group or an AccessRole.
func RefTo(obj metav1.Object) Ref {
	switch obj.(type) {
	case *v1alpha1.User:
		return Ref{Users, obj.GetName()}
	case *v1alpha1.Group:
		return Ref{Groups, obj.GetName()}
	default:
		return Ref{Roles, obj.GetName()}
	}
}

// Finalizer returns the finalizer that delays an object's deletion until the controllers have cleaned
// up the references to it.
func Finalizer(obj metav1.Object) string {
	return map[string]string{Users: "telark.io/user-cleanup", Groups: "telark.io/group-cleanup", Roles: "telark.io/role-cleanup"}[RefTo(obj).Resource]
}

// refLists returns pointers to an object's lists of references, keyed by the resource that they refer to.
func refLists(obj metav1.Object) map[string]*[]string {
	switch holder := obj.(type) {
	case *v1alpha1.User:
		return map[string]*[]string{Roles: &holder.Spec.RoleRefs, Groups: &holder.Spec.GroupRefs}
	case *v1alpha1.Group:
		return map[string]*[]string{Roles: &holder.Spec.RoleRefs, Users: &holder.Spec.UserRefs}
	default:
		return nil
	}
}

// refsOf returns an object's references, sorted and without duplicates.
func refsOf(obj metav1.Object) (refs []Ref) {
	lists := refLists(obj)
	for _, resource := range slices.Sorted(maps.Keys(lists)) {
		for _, name := range slices.Compact(slices.Sorted(slices.Values(*lists[resource]))) {
			refs = append(refs, Ref{resource, name})
		}
	}
	return refs
}
