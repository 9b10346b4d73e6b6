package inventory

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// Group sorts the objects of one namespace into applications, keyed by application name.
// An object that several applications use is part of each, unless a label assigns it to one.
func Group(objects map[Local]*Object) map[string][]*Object {
	return GroupBy(objects, func(o *Object) string { return applicationName(o.Labelled) })
}

// GroupBy sorts the objects of one namespace into the groups of their workloads. NameOf returns the group that an
// object's labels name, or "" if they name none. Workloads without a name make up the group "".
// Any other object joins the group that it names, if a workload is in it, and otherwise joins by reference, or not at all.
func GroupBy(objects map[Local]*Object, nameOf func(*Object) string) map[string][]*Object {
	g := grouping{
		objects: objects, nameOf: nameOf, members: map[string][]*Object{}, resolved: map[Local][]string{},
		users: map[Local][]string{}, claimants: map[string][]string{}, pods: map[[2]string][]*Object{}, bindings: map[string][]Local{},
	}
	for local, o := range objects {
		if o.Workload != nil {
			g.workloads = append(g.workloads, o)
			g.addWorkload(o)
		}
		if o.Binds != "" {
			g.bindings[o.Binds] = append(g.bindings[o.Binds], local)
		}
	}
	for local, o := range objects {
		for _, application := range g.applicationsOf(local) {
			g.members[application] = append(g.members[application], o)
		}
	}
	for _, members := range g.members {
		slices.SortFunc(members, Compare)
	}
	return g.members
}

// Compare orders objects by namespace, kind and name.
func Compare(a, b *Object) int {
	return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Kind.Name, b.Kind.Name), cmp.Compare(a.Name, b.Name))
}

type grouping struct {
	objects   map[Local]*Object
	workloads []*Object
	nameOf    func(*Object) string
	members   map[string][]*Object
	resolved  map[Local][]string
	// users maps an object to the applications that use it. claimants does the same for the name prefix of a
	// StatefulSet's PersistentVolumeClaims.
	users     map[Local][]string
	claimants map[string][]string
	// pods maps a label's key and value to the workloads whose pods have that label.
	pods map[[2]string][]*Object
	// bindings maps the name of a Role to its RoleBindings.
	bindings map[string][]Local
}

func (g grouping) addWorkload(o *Object) {
	application := g.nameOf(o)
	g.members[application], g.resolved[o.Local()] = nil, []string{application}
	for _, used := range o.Workload.Uses {
		g.users[used] = append(g.users[used], application)
	}
	// Only the owners of workloads join an application.
	// Mounting a Secret that a database resource owns must not make that database part of the application.
	owners, _ := Owners(o, func(local Local) *Object { return g.objects[local] })
	for _, owner := range owners {
		g.resolved[owner.Local()] = slices.Compact(slices.Sorted(slices.Values(append(g.resolved[owner.Local()], application))))
		for _, read := range owner.Reads {
			g.users[read] = append(g.users[read], application)
		}
	}
	for _, prefix := range o.Workload.ClaimPrefixes {
		g.claimants[prefix] = append(g.claimants[prefix], application)
	}
	for key, value := range o.Workload.PodLabels {
		g.pods[[2]string{key, value}] = append(g.pods[[2]string{key, value}], o)
	}
}

func (g grouping) applicationsOf(local Local) []string {
	o := g.objects[local]
	if applications, done := g.resolved[local]; done || o == nil || o.Kind.Custom {
		return applications
	}
	if name := g.nameOf(o); name != "" {
		if _, exists := g.members[name]; exists {
			return []string{name}
		}
	}
	g.resolved[local] = nil // Stops the recursion if owner references form a cycle.
	applications, follows := slices.Concat(g.users[local], g.selectedBy(o.Selector), g.protectedBy(o.Protects)), o.Follows
	switch o.Kind.Name {
	case Claim:
		applications = append(applications, g.claimants[strings.TrimRight(o.Name, "0123456789")]...)
	case Role:
		follows = slices.Concat(follows, g.bindings[o.Name])
	}
	for _, followed := range follows {
		if followed != (Local{Role, o.Binds}) { // A Role that owns its binding would make the result depend on the order.
			applications = append(applications, g.applicationsOf(followed)...)
		}
	}
	slices.Sort(applications)
	g.resolved[local] = slices.Compact(applications)
	return g.resolved[local]
}

func (g grouping) selectedBy(selector map[string]string) []string {
	var candidates []*Object
	for key, value := range selector {
		with := g.pods[[2]string{key, value}]
		if len(with) == 0 {
			return nil
		}
		if candidates == nil || len(with) < len(candidates) {
			candidates = with
		}
	}
	var applications []string
	for _, o := range candidates {
		if labels.ValidatedSetSelector(selector).Matches(labels.Set(o.Workload.PodLabels)) {
			applications = append(applications, g.nameOf(o))
		}
	}
	return applications
}

func (g grouping) protectedBy(selector labels.Selector) []string {
	if selector == nil {
		return nil
	}
	var applications []string
	for _, o := range g.workloads {
		if selector.Matches(labels.Set(o.Workload.PodLabels)) {
			applications = append(applications, g.nameOf(o))
		}
	}
	return applications
}

// Autoscaled reports whether one of the objects is an autoscaler of the workload's replicas.
func Autoscaled(workload v1alpha1.ResourceRef, objects []*Object) bool {
	return slices.ContainsFunc(objects, func(o *Object) bool {
		return o.Kind.Name == HorizontalAutoscaler && o.Namespace == workload.Namespace && o.Follows[0] == Local{workload.Kind, workload.Name}
	})
}
