package cli

import (
	"context"
	"errors"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

// applicationsPerPage is small, because an application with a full history takes 200 KiB.
const applicationsPerPage = "100"

// eachApplication visits every application, and returns the list's resourceVersion.
func (s *session) eachApplication(ctx context.Context, visit func(*v1beta1.Application)) (version string, err error) {
	client, err := s.telark()
	if err != nil {
		return "", err
	}
	for next, more := "", true; more; more = next != "" {
		var page v1beta1.ApplicationList
		request := client.Get().Namespace(s.namespace).Resource(applications).Param("limit", applicationsPerPage).Param("continue", next)
		if err := decode(request.Do(ctx), &page); err != nil {
			return "", err
		}
		for i := range page.Items {
			visit(&page.Items[i])
		}
		next, version = page.Continue, page.ResourceVersion
	}
	return version, nil
}

// explainMissing helps someone who has a workload's name, as an alert gives it, and not its application's.
func (s *session) explainMissing(ctx context.Context, name string, err error) error {
	if !apierrors.IsNotFound(err) {
		return err
	}
	hint, anyApplication, exists := "See: kubectl get tapp -n "+s.namespace, false, false
	_, listErr := s.eachApplication(ctx, func(app *v1beta1.Application) {
		anyApplication, exists = true, exists || app.Name == name
		if i := slices.IndexFunc(app.Status.Resources, func(ref v1alpha1.ResourceRef) bool { return ref.Name == name }); i >= 0 {
			hint = "An object of that name in " + app.Status.Resources[i].Namespace + " is part of the application " + app.Name + "."
		}
	})
	if listErr == nil && !anyApplication {
		if elsewhere, ok := errors.AsType[*failure](s.requireInstallHere(ctx)); ok {
			return elsewhere.next("-n is for Telark, and --in for an application. " + elsewhere.hint)
		}
	}
	if listErr != nil || exists {
		return err
	}
	return fail(exitNo, "%w", err).next(hint)
}
