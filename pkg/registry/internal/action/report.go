package action

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apiserver/pkg/registry/rest"

	"github.com/telark/apiserver/internal/evidence/report"
	"github.com/telark/apiserver/internal/freeze/approval"
	"github.com/telark/apiserver/internal/freeze/window"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

// Report serves protectionplans/report, and protectionplans/report/ID.
func (p Plans) Report() rest.Storage { return reports{Plans: p} }

type reports struct {
	Plans
	withItems
}

var _ interface {
	rest.GetterWithOptions
	rest.TableConvertor
} = reports{}

func (reports) New() runtime.Object { return &v1beta1.PlanReport{} }
func (reports) Destroy()            {}

func (r reports) Get(ctx context.Context, name string, _ runtime.Object) (runtime.Object, error) {
	d, err := r.dossierOf(ctx, name)
	if err != nil {
		return nil, err
	}
	summary := d.reports[len(d.reports)-1]
	if id, ok := itemID(ctx); ok {
		i := slices.IndexFunc(d.reports, func(s report.Summary) bool { return s.Window.ID == id })
		if i < 0 {
			return nil, failure(http.StatusNotFound, metav1.StatusReasonNotFound,
				fmt.Sprintf("%s has no report %q; the latest is %s, and lists the others", name, id, summary.Window.ID))
		}
		summary = d.reports[i]
	}
	loaded, err := d.load(ctx, summary)
	if err != nil {
		return nil, err
	}
	answer := loaded.PlanReport
	answer.GeneratedAt, answer.CreationTimestamp = metav1.Now(), metav1.NewTime(cmp.Or(loaded.Began, summary.Began))
	if !d.owns(summary) && summary.DeletedAt != nil {
		answer.DeletedAt, answer.DeletedBy = summary.DeletedAt, summary.DeletedBy
	}
	if !loaded.Closed { // The controllers may be behind, or down.
		if err := d.catchUp(ctx, answer, summary); err != nil {
			return nil, err
		}
	}
	for _, s := range d.reports {
		answer.Windows = append(answer.Windows, s.Window)
	}
	return answer, nil
}

func (reports) ConvertToTable(_ context.Context, obj, _ runtime.Object) (*metav1.Table, error) {
	columns := []string{"Window", "Approved by", "Enforced", "Repairs", "Exceptions", "Violations", "Changes", "Rollbacks"}
	return tableOf(obj, columns, func(r *v1beta1.PlanReport) []any {
		covers, approver := window.Window{Start: r.Window.StartAt.Time}, "<none>"
		if r.Window.EndAt != nil {
			covers.End = r.Window.EndAt.Time
		}
		if last := len(r.Specs) - 1; last >= 0 && r.Specs[last].ApprovedBy != "" {
			approver = approval.Approvers(r.Specs[last].ApprovedBy, r.Specs[last].Votes, r.Specs[last].Imported)
		}
		var (
			held  time.Duration
			tries int64
		)
		for _, period := range r.Enforced {
			held += cmp.Or(period.Until, &r.GeneratedAt).Sub(period.From.Time)
		}
		for _, row := range r.Violations {
			tries += row.Count
		}
		return []any{covers.String(), approver, held.Truncate(time.Second).String(), len(r.Tampering), len(r.Exceptions), tries, len(r.Changes), len(r.Rollbacks)}
	})
}
