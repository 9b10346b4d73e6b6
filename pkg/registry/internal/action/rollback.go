package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/authorization/authorizer"
	"k8s.io/apiserver/pkg/endpoints/request"
	"k8s.io/apiserver/pkg/registry/rest"
	"k8s.io/utils/ptr"

	"github.com/telark/apiserver/internal/freeze/scopelookup"
	"github.com/telark/apiserver/internal/history/snapshot"
	"github.com/telark/apiserver/internal/rollback/planner"
	"github.com/telark/apiserver/internal/rollback/state"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
	"github.com/telark/apiserver/pkg/registry/internal/store"
)

// Rollback serves applications/rollback. It validates, previews and records the request. The rollback
// controller writes the objects.
func (a Applications) Rollback() rest.Storage {
	return &verb[*application, *v1beta1.Rollback]{
		parents: a.Store,
		kind:    "Rollback",
		empty:   func() *v1beta1.Rollback { return &v1beta1.Rollback{} },
		show: func(_ context.Context, parent *application, answer *v1beta1.Rollback) error {
			if answer.Status.Rollback = state.Latest(&parent.Status); answer.Status.Rollback != nil {
				answer.Status.Rollback.Results = nil
			}
			return nil
		},
		validate: validateRollback,
		act: func(ctx context.Context, sent *v1beta1.Rollback, parent, _ *application) error {
			if sent.Status.Preview = nil; sent.Spec.Abort {
				return a.abort(ctx, parent, v1alpha1.Installation{Namespace: sent.Spec.Namespace, Release: sent.Spec.Release})
			}
			return a.requestRollback(ctx, sent, parent)
		},
		columns: []string{"Rollback", "Status", "Generation", "By", "Error"},
		cells: func(answer *v1beta1.Rollback) []any {
			r := ptr.Deref(answer.Status.Rollback, v1alpha1.RollbackRecord{})
			return []any{r.ID, r.Status, r.TargetGeneration, r.TriggeredBy, r.Error}
		},
	}
}

var specPath = field.NewPath("spec")

func validateRollback(sent *v1beta1.Rollback) field.ErrorList {
	spec := sent.Spec
	errs := validateRemark("reason", spec.Reason)
	if known := []v1beta1.RollbackTarget{v1beta1.ToLastHealthy, v1beta1.ToPrevious}; spec.To != "" && !slices.Contains(known, spec.To) {
		errs = append(errs, field.NotSupported(specPath.Child("to"), spec.To, known))
	}
	targets := slices.DeleteFunc([]bool{spec.To != "", spec.Generation != 0, spec.SnapshotID != ""}, func(sent bool) bool { return !sent })
	switch {
	case spec.Abort && (len(targets) > 0 || spec.Prune || spec.DiffOnly):
		errs = append(errs, field.Forbidden(specPath.Child("abort"), "cannot be sent with to, generation, snapshotID, prune or diffOnly"))
	case len(targets) > 1:
		errs = append(errs, field.Forbidden(specPath, "send only one of to, generation and snapshotID"))
	case !spec.Abort && len(targets) == 0:
		errs = append(errs, field.Required(specPath.Child("generation"), "send a generation, a snapshotID, to, or abort"))
	}
	return errs
}

func (a Applications) abort(ctx context.Context, app *application, in v1alpha1.Installation) error {
	if latest := state.Latest(&app.Status); latest != nil && !latest.Finished() && !in.Selects(latest.Installation()) {
		return a.conflict(app, fmt.Sprintf("no rollback is under way there; %s, which %q asked for, is in %s", latest.ID, latest.TriggeredBy, latest.Installation()))
	}
	if err := state.Abort(&app.Status, store.Caller(ctx), time.Now()); err != nil {
		return a.conflict(app, err.Error())
	}
	return nil
}

// checkSnapshotted refuses a rollback that discovery would fail too. That avoids reading a very large installation.
func checkSnapshotted(app *application, target v1alpha1.Installation) error {
	pending := app.Status.History.PendingSnapshot
	if installation := app.Status.InstallationNamed(target); installation != nil {
		pending = installation.PendingSnapshot
	}
	if c := meta.FindStatusCondition(app.Status.Conditions, v1alpha1.ConditionSnapshotted); pending != 0 && c != nil && c.Reason == snapshot.TooLarge {
		return errors.New("the state before the rollback could not be snapshotted: " + c.Message)
	}
	return nil
}

func (a Applications) requestRollback(ctx context.Context, sent *v1beta1.Rollback, app *application) error {
	if err := state.CheckIdle(&app.Status); err != nil {
		return a.conflict(app, err.Error())
	}
	target, invalid := findSnapshot(app, sent.Spec)
	if invalid != nil {
		return apierrors.NewInvalid(v1beta1.GroupVersion.WithKind("Rollback").GroupKind(), app.Name, field.ErrorList{invalid})
	}
	if err := checkSnapshotted(app, target.Installation()); err != nil {
		return a.conflict(app, err.Error())
	}
	hidden, err := scopelookup.Settings{Reader: a.Reader, Namespace: app.Namespace}.HiddenNamespaces(ctx)
	if err != nil {
		return err
	}
	if slices.Contains(hidden, target.Namespace) {
		return a.conflict(app, fmt.Sprintf("the namespace %s is among the TelarkConfig's excludedNamespaces, so a rollback there could not be recorded", target.Namespace))
	}
	if err := planning.Acquire(ctx, 1); err != nil {
		return err
	}
	defer planning.Release(1)
	steps, err := planner.Planner{Reader: a.Reader, Archive: a.Archive}.Plan(ctx, app, target, sent.Spec.IncludeSecrets)
	if err = cmp.Or(err, planner.CheckReach(steps)); errors.Is(err, planner.ErrOutOfReach) {
		return a.conflict(app, err.Error())
	} else if err != nil {
		return storeError(err)
	}
	if err := a.requireReach(ctx, app, steps); err != nil {
		return err
	}

	caller, _ := request.UserFrom(ctx)
	record := v1alpha1.RollbackRecord{
		ID: "rollback-" + rand.String(8), Status: v1alpha1.RollbackPending, TriggeredBy: caller.GetName(), TriggeredAt: metav1.Now(),
		TargetSnapshotID: target.ID, TargetGeneration: target.Generation, TargetPath: target.Path, Namespace: target.Namespace,
		Reason: sent.Spec.Reason, IncludeSecrets: sent.Spec.IncludeSecrets, Release: target.Release, Prune: sent.Spec.Prune,
	}
	if err := planner.CheckFreezes(ctx, a.Judge, &record, caller.GetGroups(), steps, time.Now()); errors.Is(err, planner.ErrFrozen) {
		return apierrors.NewForbidden(a.Store.Resource(), app.Name, err)
	} else if err != nil {
		return err
	}
	for _, step := range steps {
		record.Results = append(record.Results, planner.Result(step))
	}
	state.Append(&app.Status, record)
	sent.Status.Preview, err = a.preview(ctx, app, steps)
	return err
}

// requireReach refuses a rollback that writes an object which the caller may not write, unless the caller has
// the escalate verb on applications/rollback.
func (a Applications) requireReach(ctx context.Context, app *application, steps []planner.Step) error {
	for _, step := range slices.DeleteFunc(slices.Clone(steps), func(s planner.Step) bool { return !s.Writes() }) {
		if err := a.require(ctx, app, string(step.Action), step.Kind, step.Ref); err != nil {
			caller, _ := request.UserFrom(ctx)
			decision, _, _ := a.Authorizer.Authorize(ctx, authorizer.AttributesRecord{
				User: caller, Verb: "escalate", ResourceRequest: true, APIGroup: v1beta1.GroupVersion.Group,
				Resource: a.Store.Resource().Resource, Subresource: "rollback", Namespace: app.Namespace, Name: app.Name,
			})
			if decision != authorizer.DecisionAllow {
				return err
			}
			break
		}
	}
	return nil
}
