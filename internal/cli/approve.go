package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/internal/freeze/approval"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

// decision approves or rejects a plan's pending request for approval.
type decision struct {
	action
	spec           v1beta1.PlanApprovalSpec
	question, past string
	yes            bool
}

func approveCommand(s *session) *cobra.Command {
	d := &decision{action: action{session: s}, spec: v1beta1.PlanApprovalSpec{Decision: v1beta1.DecisionApprove}, question: "Approve", past: "Approved"}
	cmd := d.command("Review what waits for approval, and put it in force")
	cmd.Flags().StringVar(&d.spec.Comment, "comment", "", "Kept with the decision")
	return cmd
}

func rejectCommand(s *session) *cobra.Command {
	d := &decision{action: action{session: s}, spec: v1beta1.PlanApprovalSpec{Decision: v1beta1.DecisionReject}, question: "Reject", past: "Rejected"}
	cmd := d.command("Turn down an edit, or a first request, which cancels the plan")
	cmd.Flags().StringVar(&d.spec.Comment, "reason", "", "Kept with the decision")
	return cmd
}

func (d *decision) command(short string) *cobra.Command {
	cmd := d.planCommand(string(d.spec.Decision), short, d.run)
	d.addFlags(cmd, "telark-approver")
	cmd.Flags().StringVar(&d.spec.Digest, "digest", "", "Decide only if the plan still has this digest, from an earlier review")
	cmd.Flags().BoolVarP(&d.yes, "yes", "y", false, "Do not ask. With no terminal and no input, the command also goes on")
	return cmd
}

func (d *decision) run(ctx context.Context, plan string) error {
	var waiting v1beta1.PlanApproval
	if err := d.get(ctx, &waiting, plans, plan, "approve"); err != nil {
		return err
	}
	if waiting.Status.PendingSpec != nil {
		if err := printReview(d.output.commentary(d.session), &waiting); err != nil {
			return err
		}
	}
	request := &v1beta1.PlanApproval{ObjectMeta: metav1.ObjectMeta{UID: waiting.UID}, Spec: d.spec}
	request.Spec.Digest = cmp.Or(d.spec.Digest, waiting.Status.Digest)

	// Send a dry-run first, so that the user is not asked to confirm a decision that the server would refuse.
	if err := d.act(ctx, request.DeepCopy(), plans, plan, "approve", true); err != nil {
		return err
	}
	if waiting.Status.PendingSpec == nil || request.Spec.Digest != waiting.Status.Digest {
		return fail(exitNo, "the plan changed while it was being shown").next("Run the command again.")
	}
	if d.spec.Decision == v1beta1.DecisionApprove {
		d.showPreflight(ctx, d.output.commentary(d.session), plan)
	}
	if !d.yes && !d.dryRun {
		if err := d.confirmIfAnswered(d.question + " " + plan + "?"); err != nil {
			return err
		}
	}
	if err := d.act(ctx, request, plans, plan, "approve", d.dryRun); err != nil {
		return err
	}
	if ballot := request.Status.Ballot; ballot != nil {
		d.done("Voted to approve %s, which is not approved yet: %s", plan, approval.Standing(*ballot))
	} else {
		d.done("%s %s", d.past, plan)
	}
	return d.settle(ctx, plan, request)
}
