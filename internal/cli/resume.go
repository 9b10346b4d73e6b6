package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/telark/apiserver/internal/rollback/state"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

// applicationAction is a request to an application's subresource resume or sync.
type applicationAction struct {
	action
	request v1beta1.ApplicationAction
}

func resumeCommand(s *session) *cobra.Command {
	a := &applicationAction{action: action{session: s}}
	return a.command("resume", "Hand a rolled-back application back to its GitOps tool", a.resume)
}

func syncCommand(s *session) *cobra.Command {
	a := &applicationAction{action: action{session: s}}
	return a.command("sync", "Examine an application now, with its resource usage and its snapshots", a.sync)
}

func (a *applicationAction) command(subresource, short string, follow func(ctx context.Context, name string) error) *cobra.Command {
	cmd := a.applicationCommand(subresource, short, func(ctx context.Context, name string) error {
		if err := a.act(ctx, &a.request, applications, name, subresource, a.dryRun); err != nil {
			return err
		}
		if err := follow(ctx, name); err != nil {
			return err
		}
		return a.print(&a.request)
	})
	a.addFlags(cmd, "telark-operator")
	addInstallationFlags(cmd, &a.request.Spec.Installation)
	cmd.Flags().StringVar(&a.request.Spec.Reason, "reason", "", "Kept with the request")
	return cmd
}

func (a *applicationAction) resume(ctx context.Context, name string) error {
	kept, lifted := state.SplitResumed(a.request.Status.Hold)
	where := strings.Join(state.InstallationsOf(lifted), ", ")
	if a.waits() {
		if err := a.awaitStatus(ctx, name, func(now *v1alpha1.ApplicationStatus) bool { return !state.Resuming(now) }); err != nil {
			return err
		}
		a.done("Handed %s back to GitOps in %s", name, where)
	} else {
		a.done("Asked to resume %s in %s", name, where)
	}
	if len(kept) > 0 {
		a.output.commentary(a.session).Linef("It stays held in %s.", strings.Join(state.InstallationsOf(kept), ", "))
	}
	return nil
}

func (a *applicationAction) sync(ctx context.Context, name string) error {
	if !a.waits() {
		a.done("Asked to sync %s", name)
		return nil
	}
	if err := a.awaitStatus(ctx, name, func(now *v1alpha1.ApplicationStatus) bool {
		return now.LastForceSync != nil && now.LastForceSync.CompletedAt != nil // This sync or a later one has ended.
	}); err != nil {
		return err
	}
	if ended := a.request.Status.LastForceSync; ended.Phase == v1alpha1.SyncFailed {
		return fail(exitNo, "the sync failed: %s", ended.Error)
	}
	a.done("Had %s discovered afresh", name)
	return nil
}

// awaitStatus waits for the application's status, and puts it in the answer.
func (a *applicationAction) awaitStatus(ctx context.Context, name string, reached func(*v1alpha1.ApplicationStatus) bool) error {
	app, err := await(ctx, &a.action, applications, name, func(app *v1beta1.Application) bool { return reached(&app.Status) })
	if err == nil {
		a.request.Status = v1beta1.ApplicationActionStatus{LastForceSync: app.Status.LastForceSync, Hold: app.Status.Hold}
	}
	return err
}
