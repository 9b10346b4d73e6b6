package cli

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/internal/cli/terminal"
	"github.com/telark/apiserver/internal/freeze/exception"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

type breakGlass struct {
	action
	spec v1beta1.PlanExceptionSpec
}

func exceptCommand(s *session) *cobra.Command {
	b := &breakGlass{action: action{session: s}}
	cmd := s.planCommand("except", "Let someone through a plan for a while; revoke or list exceptions", b.list)
	cmd.Example = `  kubectl telark except holiday --for-user dana --duration 30m --reason "payments are down"
  kubectl telark except holiday --revoke dana
  kubectl telark except holiday`
	b.addFlags(cmd, "telark-approver")
	flags := cmd.Flags()
	flags.StringVar(&b.spec.User, "for-user", "", "The user to let through, or a service account as namespace/name")
	flags.StringVar(&b.spec.Group, "for-group", "", "The group to let through")
	flags.StringVar(&b.spec.Duration, "duration", "", "How long, such as 30m (default four hours, or the install's cap if less)")
	flags.StringVar(&b.spec.Reason, "reason", "", "Kept with the exception; a grant needs one")
	flags.StringVar(&b.spec.Revoke, "revoke", "", "The id of an exception to end now, or a user or group whose exceptions end")
	cmd.MarkFlagsMutuallyExclusive("for-user", "for-group", "revoke")
	cmd.MarkFlagsMutuallyExclusive("duration", "revoke")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		// Check whether the flags were given, not their values.
		// Otherwise an unset variable in a script would turn a revocation into a listing.
		if slices.ContainsFunc([]string{"for-user", "for-group", "revoke", "duration", "reason"}, flags.Changed) {
			return b.change(cmd.Context(), args[0])
		}
		return b.list(cmd.Context(), args[0])
	}
	return cmd
}

func (b *breakGlass) change(ctx context.Context, plan string) error {
	switch {
	case b.spec.User+b.spec.Group+b.spec.Revoke == "":
		return errors.New("name someone with --for-user, --for-group or --revoke")
	case b.spec.Revoke == "" && b.spec.Reason == "":
		return errors.New("an exception needs a --reason")
	}
	request := &v1beta1.PlanException{Spec: b.spec}
	if err := b.act(ctx, request, plans, plan, "exceptions", b.dryRun); err != nil {
		return err
	}
	if all := request.Status.Exceptions; b.spec.Revoke == "" && len(all) > 0 {
		granted := all[len(all)-1]
		b.done("Let %s through %s until %s, as %s", exception.Holder(granted), plan, stamp(granted.ExpiresAt), granted.ID)
	} else {
		b.done("Revoked %s in %s", b.spec.Revoke, plan)
	}
	return b.settle(ctx, plan, request)
}

// list reads the plan and not its exceptions subresource, because a viewer may read only the plan.
func (b *breakGlass) list(ctx context.Context, name string) error {
	var plan v1beta1.ProtectionPlan
	if err := b.get(ctx, &plan, plans, name); err != nil {
		return err
	}
	answer := v1beta1.PlanException{
		TypeMeta:   metav1.TypeMeta{APIVersion: plan.APIVersion, Kind: "PlanException"},
		ObjectMeta: metav1.ObjectMeta{Namespace: plan.Namespace, Name: plan.Name},
		Status:     v1beta1.PlanExceptionStatus{Exceptions: plan.Status.Exceptions},
	}
	return b.output.print(b.out, answer, func() {
		var rows [][]any
		for _, e := range plan.Status.Exceptions {
			rows = append(rows, []any{e.ID, exception.Holder(e), exceptionState(e), stamp(e.ExpiresAt), e.GrantedBy, e.Reason})
		}
		b.printRows([]string{"ID", "FOR", "STATE", "EXPIRES", "GRANTED BY", "REASON"}, rows, name+" has no exceptions.")
	})
}

func exceptionState(e v1alpha1.Exception) terminal.Span {
	switch passes := e.AppliedAt != nil && e.EndedAt == nil; {
	case exception.Live(e, time.Now()):
		return terminal.Yellow.Of("live")
	case passes:
		return terminal.Red.Of("over, but still applied")
	case e.RevokedBy != "":
		return terminal.Dim.Of("revoked by " + e.RevokedBy)
	}
	return terminal.Dim.Of("expired")
}
