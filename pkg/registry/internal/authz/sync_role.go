package authz

import (
	"cmp"
	"slices"
	"sync"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apiserver/pkg/authentication/serviceaccount"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
)

// syncRole is the chart's ClusterRole for GitOps tools.
const syncRole = "telark-sync"

// SyncRoleHolders knows who has the sync role.
// It reads the role bindings, because a SubjectAccessReview would also match wildcard roles.
type SyncRoleHolders struct {
	named []string

	mu       sync.RWMutex
	subjects map[cache.ObjectName][]rbacv1.Subject
}

// WatchSyncRoleHolders makes the cache watch the role bindings too. The client must be for the RBAC API group.
// The users in named count as having the sync role without a binding.
func (c *Cache) WatchSyncRoleHolders(client rest.Interface, namespace string, named []string) *SyncRoleHolders {
	r := &SyncRoleHolders{named: named, subjects: map[cache.ObjectName][]rbacv1.Subject{}}
	note := func(obj any, exists bool) {
		name, _ := cache.DeletionHandlingObjectToName(obj)
		if r.replace(name, subjectsOf(obj), exists) {
			c.mu.Lock()
			defer c.mu.Unlock()
			c.signal()
		}
	}
	for _, source := range []struct {
		resource, namespace string
		kind                runtime.Object
	}{{"rolebindings", namespace, &rbacv1.RoleBinding{}}, {"clusterrolebindings", "", &rbacv1.ClusterRoleBinding{}}} {
		_, informer := cache.NewInformerWithOptions(cache.InformerOptions{
			ListerWatcher: cache.NewListWatchFromClient(client, source.resource, source.namespace, fields.Everything()),
			ObjectType:    source.kind,
			Handler: cache.ResourceEventHandlerFuncs{
				AddFunc: func(obj any) { note(obj, true) }, UpdateFunc: func(_, obj any) { note(obj, true) }, DeleteFunc: func(obj any) { note(obj, false) },
			},
		})
		c.informers = append(c.informers, informer)
	}
	return r
}

func subjectsOf(obj any) []rbacv1.Subject {
	wanted := rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: syncRole}
	switch binding := obj.(type) {
	case *rbacv1.RoleBinding:
		if binding.RoleRef == wanted {
			return binding.Subjects
		}
	case *rbacv1.ClusterRoleBinding:
		if binding.RoleRef == wanted {
			return binding.Subjects
		}
	}
	return nil
}

func (r *SyncRoleHolders) replace(binding cache.ObjectName, subjects []rbacv1.Subject, exists bool) (changed bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	changed = r.subjects[binding] != nil || subjects != nil
	if delete(r.subjects, binding); exists && subjects != nil {
		r.subjects[binding] = subjects
	}
	return changed
}

func (r *SyncRoleHolders) has(who user.Info) bool {
	r.mu.RLock()
	defer r.mu.RUnlock()
	for binding, subjects := range r.subjects {
		if slices.ContainsFunc(subjects, func(s rbacv1.Subject) bool {
			switch s.Kind {
			case rbacv1.GroupKind:
				return slices.Contains(who.GetGroups(), s.Name)
			case rbacv1.ServiceAccountKind:
				return serviceaccount.MatchesUsername(cmp.Or(s.Namespace, binding.Namespace), s.Name, who.GetName())
			default:
				return s.Name == who.GetName()
			}
		}) {
			return true
		}
	}
	return slices.Contains(r.named, who.GetName())
}
