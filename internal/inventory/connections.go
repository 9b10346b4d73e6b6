package inventory

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// These limits keep an Application, and a policy's expressions, small.
const (
	maxReferences    = 750
	maxLabelSets     = 200
	maxLabelSetBytes = 4 << 10
)

const (
	// HelmRelease is the kind with which a reference names a Helm release, which is not an object of its own.
	HelmRelease = "Release"
	// HelmReleaseAnnotation names the Helm release of an object.
	HelmReleaseAnnotation = "meta.helm.sh/release-name"
)

// ConnectionsOf returns what an application's objects depend on, beyond each other.
func ConnectionsOf(objects []*Object) v1alpha1.Connections {
	var connections v1alpha1.Connections
	seen := map[v1alpha1.ResourceRef]bool{}
	for _, o := range objects {
		seen[o.Ref()] = true
	}
	add := func(sets *[]v1alpha1.LabelSet, set v1alpha1.LabelSet) {
		if len(TextOf(set)) <= maxLabelSetBytes {
			*sets = append(*sets, set)
		}
	}
	for _, o := range objects {
		for _, local := range o.references() {
			ref := v1alpha1.ResourceRef{Namespace: o.Namespace, Kind: local.Kind, Name: local.Name}
			if !seen[ref] && len(validation.IsDNS1123Subdomain(ref.Name)) == 0 && len(connections.References) < maxReferences {
				connections.References, seen[ref] = append(connections.References, ref), true
			}
		}
		if o.Workload != nil {
			add(&connections.PodLabels, v1alpha1.LabelSet{Namespace: o.Namespace, Labels: o.Workload.PodLabels})
		}
		if len(o.Selector) > 0 {
			add(&connections.ServiceSelectors, v1alpha1.LabelSet{Namespace: o.Namespace, Labels: o.Selector})
		}
	}
	for _, sets := range []*[]v1alpha1.LabelSet{&connections.PodLabels, &connections.ServiceSelectors} {
		*sets = Distinct(*sets)
		*sets = (*sets)[:min(len(*sets), maxLabelSets)]
	}
	return connections
}

func (o *Object) references() []Local {
	switch {
	case o.Workload != nil:
		return slices.Concat(o.Workload.Uses, o.Needs)
	case o.Kind.Name == Ingress:
		return slices.Concat(slices.DeleteFunc(slices.Clone(o.Follows), func(l Local) bool { return l.Kind != Service }), o.Needs)
	default:
		return slices.Concat(o.Reads, o.Needs)
	}
}

// need notes a reference that does not make its target part of the application.
func (o *Object) need(kind, name string) {
	if name != "" {
		o.Needs = append(o.Needs, Local{kind, name})
	}
}

// TextOf returns a text that identifies a label set.
func TextOf(set v1alpha1.LabelSet) string {
	return set.Namespace + "/" + labels.Set(set.Labels).String()
}

// Distinct sorts label sets in place, and removes duplicates.
func Distinct(sets []v1alpha1.LabelSet) []v1alpha1.LabelSet {
	slices.SortFunc(sets, func(a, b v1alpha1.LabelSet) int { return cmp.Compare(TextOf(a), TextOf(b)) })
	return slices.CompactFunc(sets, func(a, b v1alpha1.LabelSet) bool { return TextOf(a) == TextOf(b) })
}
