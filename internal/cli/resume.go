package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

func resumeCommand(s *session) *cobra.Command {
	return applicationActionCommand(s, "resume", "Hand a rolled-back application back to its GitOps tool", "Handed %s back to GitOps",
		func(now v1alpha1.ApplicationStatus) bool {
			return now.Hold == nil || now.Hold.ResumedBy == "" // A hold without ResumedBy comes from a later rollback.
		})
}

func syncCommand(s *session) *cobra.Command {
	return applicationActionCommand(s, "sync", "Have an application discovered afresh", "Had %s discovered afresh",
		func(now v1alpha1.ApplicationStatus) bool {
			return now.LastForceSync != nil && now.LastForceSync.CompletedAt != nil // This sync or a later one has ended.
		})
}

func applicationActionCommand(s *session, subresource, short, past string, reached func(v1alpha1.ApplicationStatus) bool) *cobra.Command {
	a, request := &action{session: s}, &v1beta1.ApplicationAction{}
	cmd := s.applicationCommand(subresource, short, func(ctx context.Context, name string) error {
		if err := s.act(ctx, request, applications, name, subresource, a.dryRun); err != nil {
			return err
		}
		if !a.waits() {
			a.done("Asked to %s %s", subresource, name)
			return a.print(request)
		}
		app, err := await(ctx, a, applications, name, func(app *v1beta1.Application) bool { return reached(app.Status) })
		if err != nil {
			return err
		}
		request.Status = v1beta1.ApplicationActionStatus{LastForceSync: app.Status.LastForceSync, Hold: app.Status.Hold}
		if subresource == "sync" && app.Status.LastForceSync.Phase == v1alpha1.SyncFailed {
			return fail(exitNo, "the sync failed: %s", app.Status.LastForceSync.Error)
		}
		a.done(past, name)
		return a.print(request)
	})
	a.addFlags(cmd, "telark-operator")
	cmd.Flags().StringVar(&request.Spec.Reason, "reason", "", "Kept with the request")
	return cmd
}
