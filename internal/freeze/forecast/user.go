package forecast

import (
	"slices"

	"k8s.io/apiserver/pkg/authentication/serviceaccount"
	"k8s.io/apiserver/pkg/authentication/user"
)

// User returns a user with the given groups, and those that Kubernetes adds to such a name.
func User(name string, groups []string) user.Info {
	implied := []string{user.AllAuthenticated}
	if namespace, _, err := serviceaccount.SplitUsername(name); err == nil {
		implied = append(implied, serviceaccount.MakeGroupNames(namespace)...)
	} else if name == user.Anonymous {
		implied = []string{user.AllUnauthenticated}
	}
	return &user.DefaultInfo{Name: name, Groups: slices.Compact(slices.Sorted(slices.Values(append(implied, groups...))))}
}
