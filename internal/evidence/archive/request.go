package archive

import (
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/internal/evidence/journal"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

// Request says what to export.
type Request struct {
	From, To time.Time
	// Namespace, if set, leaves out what does not concern it.
	Namespace string
	// WithRights includes the changes of users' rights, their sign-ins, and the writes of their sessions.
	WithRights bool
	By         string
	Now        time.Time
	// OpenGaps has the gap that the journal does not have yet, if there is one.
	OpenGaps []v1beta1.Gap
}

func (r Request) overlaps(from metav1.Time, until *metav1.Time) bool {
	return from.Time.Before(r.To) && (until == nil || !until.Time.Before(r.From))
}

func (r Request) includes(at metav1.Time) bool { return r.overlaps(at, &at) }

// concerns is also true for something that names no namespace.
func (r Request) concerns(namespaces ...string) bool {
	return r.Namespace == "" || len(namespaces) == 0 ||
		slices.ContainsFunc(namespaces, func(name string) bool { return name == r.Namespace || name == "" || name == journal.AnyNamespace })
}
