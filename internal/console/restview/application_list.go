package restview

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/telark/apiserver/internal/history/change"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

type applicationQuery struct {
	Paging
	Search
	View       string   `query:"view" enum:"summary" doc:"A summary has no resources, snapshots or rollbacks, and only the latest change."`
	Namespace  string   `query:"namespace" doc:"With it, health and protection are those in that namespace."`
	Health     []string `query:"health" enum:"healthy,degraded,down,unknown"`
	Protection []string `query:"protection" enum:"enforcing,unconfirmed,auditing,upcoming,none,unknown"`
}

// A row is an application as seen in one namespace, or in all.
type row struct {
	app        *v1beta1.Application
	health     v1alpha1.ApplicationHealth
	covers     []Cover
	protection Protection
}

func rowOf(app *v1beta1.Application, namespace string, plans *coverage) row {
	r, namespaces := row{app: app, health: app.Status.Health}, namespacesOf(app)
	if namespace != "" && len(namespaces) > 1 {
		namespaces = []string{namespace}
		r.health = change.Overall(slices.DeleteFunc(slices.Clone(app.Status.Installations), func(in v1alpha1.InstallationStatus) bool { return in.Namespace != namespace }))
	}
	r.health.Status = cmp.Or(r.health.Status, v1alpha1.HealthUnknown)
	r.covers, r.protection = plans.of(app.Name, namespaces)
	return r
}

func namespacesOf(app *v1beta1.Application) (namespaces []string) {
	for _, item := range app.Status.Namespaces.Items {
		namespaces = append(namespaces, item.Name)
	}
	return namespaces
}

func (r row) flatten() Application {
	flat := Application{ID: r.app.Name, ApplicationSpec: r.app.Spec, ApplicationStatus: r.app.Status, Protection: r.protection, Covers: r.covers}
	flat.Health, flat.Fingerprints = r.health, nil
	return flat
}

func (r row) summary(namespace string) Application {
	flat := r.flatten()
	flat.History.ChangeLog = nil
	for _, entry := range slices.Backward(r.app.Status.History.ChangeLog) {
		if change.Concerns(&r.app.Status, entry, v1alpha1.Installation{Namespace: namespace}) {
			entry.Changes = nil
			flat.History.ChangeLog = []v1alpha1.ChangeLogEntry{entry}
			break
		}
	}
	return flat
}

// rank puts a rollout before the healthy ones, because the old pods keep an application healthy while a release fails.
func (r row) rank() int {
	switch {
	case r.health.Status == v1alpha1.HealthDown:
		return 0
	case r.health.Status == v1alpha1.HealthDegraded:
		return 1
	case r.health.ProgressingSince != nil:
		return 2
	}
	return 3
}

func (v *view) listApplications(ctx context.Context, query *applicationQuery) (Counted[Application], error) {
	apps, appsErr := v.applications.Items(ctx)
	plans, plansErr := v.coverage(ctx)
	if err := cmp.Or(appsErr, plansErr); err != nil {
		return Counted[Application]{}, err
	}
	rows, counts := query.filter(apps, plans)
	page := pageOf(rows, query.Paging, func(r row) Application { return r.summary(query.Namespace) })
	if query.View == "summary" {
		return Counted[Application]{page, counts}, nil
	}
	return Counted[Application]{page, counts}, v.complete(ctx, page.Items, query.Namespace, plans)
}

func (q *applicationQuery) filter(apps []*v1beta1.Application, plans *coverage) (rows []row, byHealth map[string]int) {
	byHealth = map[string]int{}
	for _, app := range apps {
		namespaces := namespacesOf(app)
		if q.Namespace != "" && !slices.Contains(namespaces, q.Namespace) ||
			!q.finds(slices.Concat([]string{app.Name, ptr.Deref(app.Spec.DisplayName, "")}, namespaces, app.Status.Images)...) {
			continue
		}
		r := rowOf(app, q.Namespace, plans)
		if !admits(q.Protection, r.protection) {
			continue
		}
		if byHealth[string(r.health.Status)]++; admits(q.Health, r.health.Status) {
			rows = append(rows, r)
		}
	}
	slices.SortFunc(rows, func(a, b row) int { return cmp.Or(a.rank()-b.rank(), cmp.Compare(a.app.Name, b.app.Name)) })
	return rows, byHealth
}

// complete replaces summaries with whole applications. One that has gone, or that is another team's, stays a summary.
func (v *view) complete(ctx context.Context, summaries []Application, namespace string, plans *coverage) error {
	var reads errgroup.Group
	reads.SetLimit(8)
	for i := range summaries {
		reads.Go(func() error {
			app, err := v.application(ctx, summaries[i].ID)
			if err == nil {
				summaries[i] = rowOf(app, namespace, plans).flatten()
			} else if apierrors.IsNotFound(err) || apierrors.IsForbidden(err) {
				return nil
			}
			return err
		})
	}
	return reads.Wait()
}

type searchQuery struct {
	Paging
	Search
}

func (v *view) listNamespaces(ctx context.Context, query *searchQuery) (Page[string], error) {
	apps, err := v.applications.Items(ctx)
	names := sets.New[string]()
	for _, app := range apps {
		names.Insert(slices.DeleteFunc(namespacesOf(app), func(name string) bool { return !query.finds(name) })...)
	}
	return pageOf(sets.List(names), query.Paging, same), err
}
