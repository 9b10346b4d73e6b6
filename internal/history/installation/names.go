package installation

import (
	"fmt"
	"slices"
	"strings"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// Names returns the installations that a selector matches, in order. It includes those that only have snapshots.
func Names(status *v1alpha1.ApplicationStatus, selector v1alpha1.Installation) []v1alpha1.Installation {
	var names []v1alpha1.Installation
	for _, in := range status.Installations {
		names = append(names, in.Installation)
	}
	for _, ref := range status.Snapshots {
		names = append(names, ref.Installation())
	}
	names = slices.DeleteFunc(names, func(name v1alpha1.Installation) bool { return !selector.Selects(name) })
	slices.SortFunc(names, Compare)
	return slices.Compact(names)
}

// Describe says in words which installations are meant.
func Describe(names ...v1alpha1.Installation) string {
	const most = 10
	var parts []string
	for _, name := range names[:min(len(names), most)] {
		switch {
		case name.Release == "":
			parts = append(parts, "the namespace "+name.Namespace)
		case name.Namespace == "":
			parts = append(parts, "the release "+name.Release)
		default:
			parts = append(parts, "the release "+name.Release+" in "+name.Namespace)
		}
	}
	if len(names) > most {
		parts = append(parts, fmt.Sprintf("%d more", len(names)-most))
	}
	return strings.Join(parts, ", ")
}
