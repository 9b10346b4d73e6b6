package installation

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// Members holds the objects of each installation, in order. An object that two releases use is in both.
type Members map[v1alpha1.Installation][]*inventory.Object

// Compare orders installations by namespace and release.
func Compare(a, b v1alpha1.Installation) int {
	return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Release, b.Release))
}

// Key names an object in an installation's list of objects.
func Key(o *inventory.Object) string { return o.Kind.Name + "/" + o.Name }

// Split sorts an application's objects into installations. An object that no label or reference assigns stays
// where the known installations have it, so that the arrival of one release takes nothing from another.
func Split(objects []*inventory.Object, known []v1alpha1.InstallationStatus) Members {
	members := Members{}
	for name, n := range namespacesOf(objects, known) {
		used := n.usedByReleases()
		for _, o := range n.objects {
			for _, release := range n.releasesOf(o, used[o]) {
				in := v1alpha1.Installation{Namespace: name, Release: release}
				members[in] = append(members[in], o)
			}
		}
	}
	return members
}

// A namespace is the part of an application that is in one namespace.
type namespace struct {
	objects []*inventory.Object
	// labelled has the releases that the workloads' labels name, and known those of the known installations.
	labelled, known sets.Set[string]
	// was maps an object's key to the release that had it.
	was map[string]string
}

func namespacesOf(objects []*inventory.Object, known []v1alpha1.InstallationStatus) map[string]*namespace {
	namespaces := map[string]*namespace{}
	for _, o := range objects {
		n := namespaces[o.Namespace]
		if n == nil {
			n = &namespace{labelled: sets.New[string](), known: sets.New[string](), was: map[string]string{}}
			namespaces[o.Namespace] = n
		}
		n.objects = append(n.objects, o)
		if o.Workload != nil && o.Release != "" {
			n.labelled.Insert(o.Release)
		}
	}
	for _, in := range known {
		if n := namespaces[in.Namespace]; n != nil {
			n.known.Insert(in.Release)
			for _, key := range in.Objects {
				n.was[key] = in.Release
			}
		}
	}
	return namespaces
}

// usedByReleases follows the references from each release's workloads.
func (n *namespace) usedByReleases() map[*inventory.Object][]string {
	const prefix = "release " // A group's name may not be empty, but a release may.
	byLocal := map[inventory.Local]*inventory.Object{}
	for _, o := range n.objects {
		byLocal[o.Local()] = o
	}
	groups := inventory.GroupBy(byLocal, func(o *inventory.Object) string {
		switch {
		case o.Release != "":
			return prefix + o.Release
		case o.Workload != nil:
			return prefix + n.homeOf(o)
		default:
			return ""
		}
	})
	used := map[*inventory.Object][]string{}
	for _, group := range slices.Sorted(maps.Keys(groups)) {
		for _, o := range groups[group] {
			used[o] = append(used[o], strings.TrimPrefix(group, prefix))
		}
	}
	return used
}

func (n *namespace) releasesOf(o *inventory.Object, users []string) []string {
	switch {
	case o.Release != "" && n.known.Has(o.Release): // It stays with its release even after the workloads have gone.
		return []string{o.Release}
	case len(users) > 0:
		return users
	case o.Release != "" && n.labelled.Len() > 0: // Its workloads may be about to follow.
		return []string{o.Release}
	default:
		return []string{n.homeOf(o)}
	}
}

// homeOf returns the release of an object that nothing assigns to one.
func (n *namespace) homeOf(o *inventory.Object) string {
	if release, ok := n.was[Key(o)]; ok {
		return release
	}
	if n.labelled.Len() == 1 && !n.known.Has("") {
		return n.labelled.UnsortedList()[0]
	}
	return ""
}
