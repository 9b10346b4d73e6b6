// Package archive exports a period of the journal as a signed zip file, and verifies such a file without a cluster.
package archive

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/telark/apiserver/internal/evidence/journal"
	"github.com/telark/apiserver/internal/evidence/journalstore"
	"github.com/telark/apiserver/internal/evidence/report"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

// Journal visits the verified segments in order, and returns what is missing among them.
type Journal func(ctx context.Context, visit func(journal.Segment) error) ([]journalstore.Hole, error)

// Survey is the first of two passes over the journal. Whether a window falls into the period shows only at its end, and
// its earlier entries must be exported too. The survey skips violations, of which there can be millions.
type Survey struct {
	Request
	journal Journal

	plans   map[planKey]*plan
	windows map[report.Ref]*window
	// ids has those of the windows in the period.
	ids     sets.Set[string]
	changes map[changeKey]v1beta1.ReportedChange
	// since is when the oldest entry was recorded.
	since time.Time
}

type planKey struct{ name, lineage string }

type plan struct {
	v1beta1.RecordedPlan
	namespaces sets.Set[string]
	// windows has those in the period, oldest first.
	windows []*window
	// specs has those of its latest window. A recurring plan repeats them, so its windows share one copy.
	specs []v1beta1.SpecInForce
}

type window struct {
	report.Folded
	headed bool
	// These count the writes and the changes in the period.
	refused, passed  int64
	changes, against int
}

type changeKey struct {
	window      report.Ref
	application string
	generation  int64
	at          int64
}

// NewSurvey reads the journal once.
func NewSurvey(ctx context.Context, source Journal, request Request) (*Survey, error) {
	s := &Survey{
		Request: request, journal: source, plans: map[planKey]*plan{}, windows: map[report.Ref]*window{},
		changes: map[changeKey]v1beta1.ReportedChange{},
	}
	_, err := source(ctx, func(segment journal.Segment) error {
		if s.since.IsZero() && len(segment.Lines) > 0 {
			first, _ := segment.Lines[0].Entry() // The zero time bounds nothing.
			s.since = first.Recorded.Time
		}
		entries, err := decode(segment.Lines, func(kind journal.Kind, _ string) bool {
			return kind != journal.KindViolation && kind != journal.KindControllerWrites
		})
		for _, e := range entries {
			if e != nil {
				s.add(*e)
			}
		}
		return err
	})
	s.selectWindows()
	return s, err
}

func (s *Survey) add(e journal.Entry) {
	if e.Plan == "" || e.Attempt != nil {
		return
	}
	p := s.plans[planKey{e.Plan, e.Lineage}]
	if p == nil {
		p = &plan{RecordedPlan: v1beta1.RecordedPlan{Name: e.Plan, Since: e.At}, namespaces: sets.New[string]()}
		s.plans[planKey{e.Plan, e.Lineage}] = p
	}
	switch p.namespaces.Insert(e.Namespaces...); {
	case e.Window != "":
		s.addRow(p, e)
	case e.Kind == journal.KindDeletion:
		p.DeletedAt, p.DeletedBy = &e.At, e.By
	case e.Kind == journal.KindRestore:
		p.DeletedAt, p.DeletedBy = nil, ""
	}
}

func (s *Survey) addRow(p *plan, e journal.Entry) {
	ref := report.Ref{Plan: e.Plan, ID: e.Window}
	if c := e.Change; c != nil {
		if s.includesChange(c) {
			s.changes[changeKey{ref, c.Application, c.Generation, c.At.Unix()}] = *c
		}
		return
	}
	w := s.windows[ref]
	if w == nil {
		w = &window{Folded: report.Folded{PlanReport: report.Empty(ref)}}
		s.windows[ref] = w
	}
	if e.Spec != nil {
		w.Specs = slices.Clone(w.Specs)
		if w.Apply(e); reflect.DeepEqual(w.Specs, p.specs) {
			w.Specs = p.specs
		}
		p.specs = w.Specs
		p.namespaces.Insert(e.Spec.Spec.Scope.Namespaces...)
		return
	}
	if w.Apply(e); e.Heading == nil {
		return
	}
	if !w.headed {
		w.headed, p.Windows = true, p.Windows+1
	}
	if p.namespaces.Insert(w.SelectedNamespaces...); e.Unsigned && w.DeletedAt != nil {
		p.DeletedAt = w.DeletedAt
	}
	// A restore can open the window of a deleted plan again.
	if w.Closed && w.DeletedAt == nil && !s.overlaps(w.Window.StartAt, w.Window.EndAt) {
		delete(s.windows, ref)
	}
}

func (s *Survey) includesChange(c *v1beta1.ReportedChange) bool {
	return s.overlaps(*cmp.Or(c.NotBefore, &c.At), &c.At) && s.concerns(c.Namespace)
}

func (s *Survey) selectWindows() {
	maps.DeleteFunc(s.windows, func(_ report.Ref, w *window) bool {
		reached := slices.Contains(w.SelectedNamespaces, s.Namespace) ||
			slices.ContainsFunc(w.Specs, func(spec v1beta1.SpecInForce) bool { return slices.Contains(spec.Spec.Scope.Namespaces, s.Namespace) })
		endedBefore := w.Window.EndAt != nil && !w.Window.EndAt.After(s.From)
		return !w.headed || endedBefore || !w.Window.StartAt.Time.Before(s.To) || s.Namespace != "" && !reached
	})
	s.ids = sets.New[string]()
	for ref, w := range s.windows {
		s.ids.Insert(ref.ID)
		p := s.plans[planKey{ref.Plan, ref.Lineage()}]
		p.windows = append(p.windows, w)
	}
	for _, p := range s.plans {
		slices.SortFunc(p.windows, func(a, b *window) int {
			return cmp.Or(a.Window.StartAt.Compare(b.Window.StartAt.Time), cmp.Compare(a.Window.ID, b.Window.ID))
		})
	}
}

func (s *Survey) sortedPlans() []*plan {
	return slices.SortedFunc(maps.Values(s.plans), func(a, b *plan) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), a.Since.Compare(b.Since.Time))
	})
}

// Plans lists every plan that concerns the request's namespace, whatever its period.
func (s *Survey) Plans() (plans []v1beta1.RecordedPlan) {
	for _, p := range s.sortedPlans() {
		if s.Namespace == "" || p.namespaces.HasAny(s.Namespace, journal.AnyNamespace) {
			plans = append(plans, p.RecordedPlan)
		}
	}
	return plans
}

// wants reports whether an entry belongs in the archive.
func (s *Survey) wants(e journal.Entry) bool {
	switch {
	case e.Window != "":
		return s.wantsRow(e)
	case e.Gap != nil:
		return s.overlaps(e.Gap.From, e.Gap.Until)
	case e.Kind == journal.KindRights || e.Kind == journal.KindSignIn || e.Kind == journal.KindNoSignIn || e.Kind == journal.KindWrite:
		return s.WithRights && s.includes(e.At)
	case e.Kind == journal.KindRestore && e.Plan == "": // It names plans and users.
		return s.Namespace == "" && s.includes(e.At)
	case e.Plan == "":
		return s.includes(e.At) && s.concerns(e.Namespaces...)
	}
	p := s.plans[planKey{e.Plan, e.Lineage}]
	if s.includes(e.At) {
		return s.Namespace == "" || p != nil && p.namespaces.HasAny(s.Namespace, journal.AnyNamespace)
	}
	// A freeze may have been written and approved long before the period, and deleted after it.
	leadsUp := e.At.Time.Before(s.From) && (e.Kind == journal.KindEdit || e.Kind == journal.KindDecision && e.Decision.Granted == nil)
	return p != nil && len(p.windows) > 0 && (leadsUp || e.Kind == journal.KindDeletion || e.Kind == journal.KindRestore)
}

func (s *Survey) wantsRow(e journal.Entry) bool {
	switch {
	case s.windows[report.Ref{Plan: e.Plan, ID: e.Window}] == nil:
		return false
	case e.Attempt != nil:
		return s.overlaps(e.Attempt.FirstAt, &e.Attempt.LastAt) && s.concerns(e.Attempt.Object.Namespace)
	case e.Change != nil:
		return s.includesChange(e.Change)
	case e.Rollback != nil:
		return s.includes(e.At) && s.concerns(e.Rollback.Namespace)
	case e.Exception != nil:
		return s.concerns(e.Exception.Namespace)
	}
	return true
}
