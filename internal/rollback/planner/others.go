package planner

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// EachOther visits every application but app, a page at a time: all their histories need not fit in memory.
func EachOther(ctx context.Context, live client.Reader, app *v1alpha1.Application, visit func(*v1alpha1.Application)) error {
	const pageSize = 200
	for next := ""; ; {
		var page v1alpha1.ApplicationList
		if err := live.List(ctx, &page, client.InNamespace(app.Namespace), client.Limit(pageSize), client.Continue(next)); err != nil {
			return err
		}
		for i := range page.Items {
			if page.Items[i].Name != app.Name {
				visit(&page.Items[i])
			}
		}
		if next = page.Continue; next == "" {
			return nil
		}
	}
}
