package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/api/meta"
	metavalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/telark/apiserver/internal/platform/timetext"
	"github.com/telark/apiserver/internal/validation"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

const longestFreeze = 366 * 24 * time.Hour

// freezer has the flags of the freeze command.
type freezer struct {
	action
	name, lasts, until, reason, ticket string
	allow, breakGlass                  []string
	zone                               *timeZoneFlag
	// rehearsal is the value of --dry-run.
	rehearsal string
}

func freezeCommand(s *session) *cobra.Command {
	f := &freezer{action: action{session: s}}
	cmd := &cobra.Command{
		Use: "freeze NAMESPACE...", Short: "Freeze namespaces now, for an incident",
		Long: `Create a plan that refuses creating, changing and deleting objects in the namespaces, from now on.

It exits 1 if they are not frozen, as when one of them requires a second person's approval.`,
		Example: `  kubectl telark freeze shop payments --for 2h --reason INC-1
  kubectl telark freeze shop --until "mon 9:00" --allow restart,rollback --reason INC-1 --dry-run -o yaml > incident.yaml`,
		Args:              cobra.MatchAll(atLeastOne("namespace"), namespaceArguments),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, args []string) error { return f.run(cmd.Context(), args) },
	}
	f.addWaitFlags(cmd, "telark-author")
	flags := cmd.Flags()
	flags.StringVar(&f.lasts, "for", "", "How long, such as 2h or 3d")
	flags.StringVar(&f.until, "until", "", "When it ends, such as 16:00 or tomorrow 9:00")
	flags.StringVar(&f.reason, "reason", "", "The plan's description, which every refusal quotes")
	flags.StringVar(&f.ticket, "ticket", "", "The change request or incident in your own tracker")
	flags.StringVar(&f.name, "name", "", "The plan's name (default: incident- and the time)")
	flags.StringSliceVar(&f.allow, "allow", nil, "The repairs that anyone may still make: restart, scale, rollback")
	flags.StringArrayVar(&f.breakGlass, "break-glass-group", nil, "A group whose members may let themselves through; may be repeated")
	flags.StringVar(&f.rehearsal, "dry-run", "none", "Create nothing. With client, only print the plan; with server, have the server check it")
	flags.Lookup("dry-run").NoOptDefVal = "client"
	cmd.MarkFlagsMutuallyExclusive("for", "until")
	f.zone = addTimeZone(cmd, "The zone of --until and of the plan's times")
	return cmd
}

func (f *freezer) run(ctx context.Context, namespaces []string) error {
	if !slices.Contains([]string{"none", "client", "server"}, f.rehearsal) {
		return errors.New("--dry-run must be client, server or none")
	}
	plan, err := f.plan(namespaces)
	if err == nil {
		err = f.check(ctx, plan)
	}
	if err != nil {
		return err
	}
	f.dryRun = f.rehearsal != "none"
	created := plan.DeepCopy()
	if f.rehearsal != "client" {
		if err := f.create(ctx, created, plans, f.namespace, f.dryRun); err != nil {
			return err
		}
	}
	what := plan.Name + ", to freeze " + strings.Join(plan.Spec.Scope.Namespaces, ", ") + " until " + plan.Spec.TimeRange.EndAt
	if f.dryRun {
		f.done("Would create %s", what)
		return f.print(plan) // A file for Git has nothing that the server adds.
	}
	f.done("Created %s", what)
	if f.wait {
		if created, err = f.settled(ctx, plan.Name); err != nil {
			return err
		}
	}
	if err := f.print(created); err != nil {
		return err
	}
	return f.conclude(created)
}

func (f *freezer) conclude(plan *v1beta1.ProtectionPlan) error {
	switch resolved := meta.FindStatusCondition(plan.Status.Conditions, v1alpha1.ConditionScopeResolved); {
	case plan.Status.Phase == v1alpha1.PhasePendingApproval:
		return fail(exitNo, "nothing is frozen yet, because a namespace requires a second person's approval").
			next("Ask an approver to run: kubectl telark approve " + plan.Name + f.namespaceFlag())
	case resolved != nil && resolved.Status == metav1.ConditionFalse:
		return fail(exitNo, "not all of it is frozen. %s", resolved.Message)
	}
	f.output.commentary(f.session).Linef("To end it sooner, run: kubectl delete tplan %s -n %s", plan.Name, f.namespace)
	return nil
}

func (f *freezer) plan(namespaces []string) (*v1beta1.ProtectionPlan, error) {
	if strings.TrimSpace(f.reason) == "" {
		return nil, errors.New("a freeze needs a --reason")
	}
	start := time.Now().In(f.zone.Location).Truncate(time.Second)
	end, err := f.end(start)
	if err != nil {
		return nil, err
	}
	plan := &v1beta1.ProtectionPlan{
		TypeMeta:   metav1.TypeMeta{APIVersion: v1beta1.GroupVersion.String(), Kind: "ProtectionPlan"},
		ObjectMeta: metav1.ObjectMeta{Namespace: f.namespace, Name: cmp.Or(f.name, start.Format("incident-20060102-1504-")+rand.String(3))},
		Spec: v1alpha1.ProtectionPlanSpec{
			Description: &f.reason, Ticket: f.ticket, Mode: v1alpha1.ModeEnforce, Policies: []v1alpha1.PlanPolicy{{TemplateID: v1alpha1.BlockAll}},
			Scope:    v1alpha1.PlanScope{Type: v1alpha1.ScopeNamespaces, Namespaces: slices.Compact(slices.Sorted(slices.Values(namespaces)))},
			TimeMode: v1alpha1.TimeModeTimeRange, TimeRange: &v1alpha1.TimeRange{StartAt: start.Format(time.RFC3339), EndAt: end.Format(time.RFC3339)},
		},
	}
	for _, repair := range f.allow {
		plan.Spec.Allow = append(plan.Spec.Allow, v1alpha1.Repair(strings.TrimSpace(repair)))
	}
	if len(f.breakGlass) > 0 {
		plan.Spec.BreakGlass = &v1alpha1.BreakGlass{Groups: f.breakGlass}
	}
	return plan, nil
}

func (f *freezer) end(start time.Time) (time.Time, error) {
	if f.until == "" {
		lasts, err := timetext.ParseDuration(f.lasts, longestFreeze)
		if f.lasts == "" {
			return start, errors.New("say when the freeze ends, with --for or --until")
		} else if err != nil {
			return start, fmt.Errorf("--for %w", err)
		}
		return start.Add(lasts), nil
	}
	end, err := timetext.ParseCasual(f.until, start)
	if err == nil && !end.After(start) {
		err = errors.New("has passed")
	}
	if err != nil {
		return start, fmt.Errorf("--until %w", err)
	}
	return end, nil
}

// check finds what the server would refuse whatever its settings, so that a printed file is fit for Git.
func (f *freezer) check(ctx context.Context, plan *v1beta1.ProtectionPlan) error {
	schema, err := validation.LoadSchema(plans)
	if err != nil {
		return err
	}
	errs := append(validation.PlanName(plan.Name), validation.Plan(&plan.Spec, validation.Cluster{ReleaseNamespace: f.namespace})...)
	errs = append(errs, metavalidation.ValidateObjectMeta(&plan.ObjectMeta, true, metavalidation.NameIsDNSSubdomain, field.NewPath("metadata"))...)
	return schema.Validate(ctx, plan, errs).ToAggregate()
}
