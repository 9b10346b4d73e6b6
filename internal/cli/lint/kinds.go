package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/telark/apiserver/internal/cli/manifest"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

const (
	planKind     = "ProtectionPlan"
	categoryKind = "Category"
	configKind   = "TelarkConfig"
)

var (
	checkedKinds = []string{planKind, categoryKind, configKind}
	storedKinds  = append([]string{"AccessRole", "Application", "Group", "Passkey", "Session", "User"}, checkedKinds...)
)

// Concerns reports whether a document is meant as one of Telark's objects. Check skips all others.
func Concerns(d manifest.Document) bool {
	return strings.HasPrefix(strings.ToLower(d.Object.GetAPIVersion()), "telark") || strings.EqualFold(d.Object.GetKind(), planKind)
}

// sort returns the documents to check, by kind. A misspelt Telark apiVersion or kind is an error.
// Skipping such a document would report as valid a plan that the cluster refuses.
func (l *linter) sort(documents []manifest.Document) map[string][]manifest.Document {
	byKind := map[string][]manifest.Document{}
	for _, d := range documents {
		version, kind := d.Object.GetAPIVersion(), d.Object.GetKind()
		if !Concerns(d) {
			l.Skipped++
			continue
		}
		switch version {
		case v1beta1.GroupVersion.String():
		case v1alpha1.GroupVersion.String():
			l.refuse(d, "apiVersion", fmt.Sprintf("the write guard refuses %s, which is for storage; use %s", version, v1beta1.GroupVersion))
		default:
			l.refuse(d, "apiVersion", fmt.Sprintf("must be %s, not %q", v1beta1.GroupVersion, version))
		}
		switch {
		case slices.Contains(checkedKinds, kind):
			byKind[kind] = append(byKind[kind], d)
			l.Checked++
		case slices.Contains(storedKinds, kind):
			l.Skipped++
		default:
			l.refuse(d, "kind", fmt.Sprintf("Telark has no kind %q; it has %s", kind, strings.Join(slices.Sorted(slices.Values(storedKinds)), ", ")))
			l.Checked++
		}
	}
	return byKind
}

func (l *linter) refuse(d manifest.Document, path, message string) {
	l.Errors = append(l.Errors, finding(d, path, message))
}
