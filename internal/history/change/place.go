package change

import (
	"slices"
	"strings"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// NamespacesOf returns where an entry's changes were made. For an entry of no one installation, those are the
// namespaces of the objects that it names. If it names none, or omits some, they include all where the application runs.
func NamespacesOf(status *v1alpha1.ApplicationStatus, entry v1alpha1.ChangeLogEntry) []string {
	if entry.Namespace != "" {
		return []string{entry.Namespace}
	}
	var namespaces []string
	for _, c := range entry.Changes {
		if namespace, _, ok := strings.Cut(c.Object, "/"); ok {
			namespaces = append(namespaces, namespace)
		}
	}
	if len(namespaces) == 0 || entry.OmittedChanges > 0 {
		for _, item := range status.Namespaces.Items {
			namespaces = append(namespaces, item.Name)
		}
	}
	slices.Sort(namespaces)
	return slices.Compact(namespaces)
}

// Concerns reports whether an entry may be about an installation that a selector matches.
func Concerns(status *v1alpha1.ApplicationStatus, entry v1alpha1.ChangeLogEntry, selector v1alpha1.Installation) bool {
	if entry.Namespace != "" || selector == (v1alpha1.Installation{}) {
		return selector.Selects(entry.Installation())
	}
	namespaces := NamespacesOf(status, entry)
	return selector.Release == "" && slices.Contains(namespaces, selector.Namespace) ||
		slices.ContainsFunc(status.Installations, func(in v1alpha1.InstallationStatus) bool {
			return selector.Selects(in.Installation) && slices.Contains(namespaces, in.Namespace)
		})
}
