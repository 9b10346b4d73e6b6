// Package reword asks a language model for its version of incidents and of changes' summaries.
package reword

import (
	"context"
	"errors"
	"fmt"
	"net/url"

	"k8s.io/client-go/util/retry"
	"k8s.io/utils/clock"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/telark/apiserver/internal/controller/appcache"
	"github.com/telark/apiserver/internal/freeze/scopelookup"
	"github.com/telark/apiserver/internal/insight/wording"
	"github.com/telark/apiserver/internal/platform/conflict"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// Options configures the controller.
type Options struct {
	// Address is the URL of an Ollama server. It is empty if there is none.
	Address  string
	Settings scopelookup.Settings
	Clock    clock.PassiveClock
}

type reconciler struct {
	Options
	client client.Client
	live   client.Reader
}

// Setup adds the controller to a manager. It has one worker, because Ollama by default answers one request at a time.
func Setup(mgr ctrl.Manager, options Options) error {
	if address, err := url.Parse(options.Address); options.Address != "" && (err != nil || address.Host == "") {
		return errors.New("--ollama-addr must be a URL, such as http://ollama.ollama:11434")
	}
	r := &reconciler{Options: options, client: mgr.GetClient(), live: mgr.GetAPIReader()}
	return ctrl.NewControllerManagedBy(mgr).Named("reword").
		For(&v1alpha1.Application{}, builder.WithPredicates(predicate.NewPredicateFuncs(func(outline client.Object) bool {
			app := *outline.(*v1alpha1.Application)
			return appcache.Unpack(&app) != nil || len(wording.Due(&app, r.Address != "", r.Clock.Now())) > 0
		}))).
		Complete(r)
}

// Reconcile rewords one text. Storing it queues the application again for the next.
func (r *reconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	model, unasked, err := r.Settings.Model(ctx)
	if err != nil {
		return ctrl.Result{}, err
	}
	unasked = unasked && r.Address != ""
	due, err := r.due(ctx, r.client, request, unasked)
	if len(due) > 0 { // The cache may not have the last answer yet.
		due, err = r.due(ctx, r.live, request, unasked)
	}
	if err != nil || len(due) == 0 {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	rewording := &v1alpha1.Rewording{Model: model}
	if rewording.Text, err = r.reword(ctx, model, due[0].Facts); err != nil {
		rewording.Error = err.Error()
	}
	return ctrl.Result{}, client.IgnoreNotFound(retry.RetryOnConflict(conflict.Backoff, func() error {
		latest := &v1alpha1.Application{}
		if err := r.live.Get(ctx, request.NamespacedName, latest); err != nil || !wording.Store(latest, due[0], rewording) {
			return err
		}
		return r.client.Status().Update(ctx, latest)
	}))
}

func (r *reconciler) due(ctx context.Context, from client.Reader, request ctrl.Request, unasked bool) ([]wording.Subject, error) {
	app := &v1alpha1.Application{}
	err := from.Get(ctx, request.NamespacedName, app)
	return wording.Due(app, unasked, r.Clock.Now()), err
}

func (r *reconciler) reword(ctx context.Context, model string, facts wording.Facts) (string, error) {
	switch {
	case r.Address == "":
		return "", errors.New("no model is set up; the chart value insights.ollamaAddress is empty")
	case model == "":
		return "", errors.New("the TelarkConfig has spec.ai.enabled: false")
	}
	text, err := chat(ctx, r.Address, model, facts.Text)
	if err != nil {
		return "", err
	}
	if text, err = facts.Accept(text); err != nil {
		return "", fmt.Errorf("the model's text was not used, because %w", err)
	}
	return text, nil
}
