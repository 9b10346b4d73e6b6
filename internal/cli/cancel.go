package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

func cancelCommand(s *session) *cobra.Command {
	return planActionCommand(s, "cancel", "Canceled", "End a plan early", "Kept with the decision; an approved plan needs one")
}

func reactivateCommand(s *session) *cobra.Command {
	return planActionCommand(s, "reactivate", "Reactivated", "Put a canceled plan back, for approval if it needs that", "Kept with the decision")
}

func planActionCommand(s *session, subresource, past, short, reasonHelp string) *cobra.Command {
	a, request := &action{session: s}, &v1beta1.PlanAction{}
	cmd := s.planCommand(subresource, short, func(ctx context.Context, plan string) error {
		if err := s.act(ctx, request, plans, plan, subresource, a.dryRun); err != nil {
			return err
		}
		a.done("%s %s", past, plan)
		return a.settle(ctx, plan, request)
	})
	a.addFlags(cmd, "telark-approver")
	cmd.Flags().StringVar(&request.Spec.Reason, "reason", "", reasonHelp)
	return cmd
}
