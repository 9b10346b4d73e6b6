package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/telark/apiserver/internal/cli/migrate"
	"github.com/telark/apiserver/internal/cli/terminal"
)

type migrator struct {
	*session
	dryRun, yes bool
	backup      string
	timeout     time.Duration
}

func migrateCommand(s *session) *cobra.Command {
	m := &migrator{session: s}
	cmd := &cobra.Command{
		Use:   "migrate",
		Short: "Take over from an install of upstream Telark",
		Long: `Take over from an install of upstream Telark, with no gap in any freeze.

Run it before you install this Telark: it stops upstream, and leaves upstream's policies in effect.
Run it again afterwards: it deletes each of those policies once a probe shows the plan's new ones in effect.
Each run says first what it will do, and writes a backup before it changes anything.`,
		Example: "  kubectl telark migrate --dry-run\n  kubectl telark migrate",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return m.run(cmd.Context()) },
	}
	flags := cmd.Flags()
	flags.VarPF((*dryRunFlag)(&m.dryRun), "dry-run", "", "Only say what would be done").NoOptDefVal = "true"
	flags.BoolVarP(&m.yes, "yes", "y", false, "Do not ask")
	flags.StringVar(&m.backup, "backup", "", "A new file for the backup; by default telark-upstream-TIME.json")
	flags.DurationVar(&m.timeout, "timeout", time.Minute, "How long to wait for this Telark's policies")
	return cmd
}

func (m *migrator) run(ctx context.Context) error {
	if m.timeout < 0 {
		return errors.New("--timeout must not be negative")
	}
	config, err := m.config()
	if err != nil {
		return err
	}
	now := time.Now()
	found, err := migrate.Survey(ctx, config, m.namespace, now)
	switch {
	case errors.Is(err, migrate.ErrNoUpstream):
		return fail(exitNoTelark, "%w", err).next("Name upstream's namespace with -n.")
	case apierrors.IsForbidden(err):
		return fail(exitNoRights, "no rights: %w", err).next("This takes a cluster administrator's rights.")
	case err != nil:
		return err
	}
	retires := found.Installed && len(found.Policies) > 0
	if found.Installed && !retires && len(found.Changes)+len(found.Obstacles) == 0 {
		m.out.Linef("Nothing of upstream Telark is left to take over.")
		return nil
	}
	m.print(found)
	switch {
	case len(found.Obstacles) > 0:
		m.printList("In the way", found.Obstacles)
		return fail(exitNo, "nothing was changed").next("Put that right, and run this again.")
	case m.dryRun:
		m.out.Linef("Nothing was changed (dry run).")
		return nil
	}
	if len(found.Changes) > 0 || retires {
		if err := m.change(ctx, found, now); err != nil {
			return err
		}
	}
	if !found.Installed {
		m.printInstall()
		return nil
	}
	return m.retire(ctx, found)
}

func (m *migrator) change(ctx context.Context, found *migrate.Migration, now time.Time) error {
	path := cmp.Or(m.backup, "telark-upstream-"+now.UTC().Format("20060102-150405")+".json")
	if _, err := os.Lstat(path); err == nil {
		return fail(exitUsage, "%s exists, and may be the only copy of what an earlier run deleted", path).next("Name a new file with --backup.")
	}
	if !m.yes {
		if err := m.confirm("Go on?"); err != nil {
			return err
		}
	}
	if err := writeFile(path, func(out io.Writer, _ string) error { return found.Backup(out) }); err != nil {
		return err
	}
	m.out.Linef("Wrote the backup %s.", path)
	for _, change := range found.Changes {
		if err := change.Make(ctx); err != nil {
			m.errOut.Linef("The migration stopped midway. It is safe to run again.")
			if apierrors.IsForbidden(err) {
				return m.explainDirect(err)
			}
			return fail(exitNo, "%s: %w", change.What, err)
		}
	}
	return nil
}

func (m *migrator) retire(ctx context.Context, found *migrate.Migration) error {
	deadline, kept := time.Now().Add(m.timeout), 0
	for _, policy := range found.Policies {
		switch stays, err := found.Retire(ctx, policy, deadline); {
		case err != nil:
			return err
		case stays != nil:
			kept++
			m.out.Linef("%s %s/%s: %s", terminal.Yellow.Of("Kept"), policy.Namespace, policy.Name, stays.Error())
		default:
			m.out.Linef("Deleted %s/%s", policy.Namespace, policy.Name)
		}
	}
	if kept > 0 {
		return fail(exitNo, "upstream's policies still enforce some plans").next("Keep upstream's Kyverno, and run this again when the causes are gone.")
	}
	m.out.Linef(`
This Telark has taken over. Remove upstream's release, and put back the write guard, which has the same name in both:

  helm uninstall UPSTREAM_RELEASE -n %[1]s --no-hooks
  helm upgrade telark-apiserver charts/telark -n %[1]s --reuse-values

That also removes upstream's volumes and its Kyverno. See docs/migrate.md first.`, m.namespace)
	return nil
}

func (m *migrator) printInstall() {
	m.out.Linef(`
Upstream's policies stay in effect, but no window opens or closes until this Telark runs. Install it now:

  helm upgrade --install telark-crds charts/telark-crds -n %[1]s --take-ownership --force-conflicts
  helm install telark-apiserver charts/telark -n %[1]s --set image.registry=REGISTRY --wait
  kubectl telark migrate%[2]s`, m.namespace, m.namespaceFlag())
}

func (m *migrator) print(found *migrate.Migration) {
	var carried, plans, renames [][]any
	for _, count := range found.Carried {
		carried = append(carried, []any{count.Resource, count.Objects})
	}
	for _, plan := range found.Plans {
		plans = append(plans, []any{plan.Name, string(plan.Was), string(plan.Becomes), plan.Remark})
	}
	for _, rename := range found.Renames {
		renames = append(renames, []any{rename.Role, rename.From, cmp.Or(rename.To, "unknown here, so it denies its whole scope")})
	}
	if !found.Installed {
		m.printTable(carried, "CARRIES OVER", "OBJECTS")
	}
	m.printTable(plans, "PLAN", "UPSTREAM", "HERE", "REMARK")
	m.printList("Does not carry over", found.Losses)
	m.printTable(renames, "ROLE", "DENY RULE", "BECOMES")

	var steps []string
	for _, change := range found.Changes {
		steps = append(steps, change.What)
	}
	for _, policy := range found.Policies {
		if found.Installed {
			steps = append(steps, fmt.Sprintf("Delete the Kyverno policy %s/%s, once the plan %s has ended or has its new policies", policy.Namespace, policy.Name, policy.Plan))
		}
	}
	m.printList("After a backup, this will", steps)
}

func (m *migrator) printTable(rows [][]any, header ...string) {
	if len(rows) > 0 {
		m.out.Table(header, rows)
		m.out.Linef("")
	}
}

func (m *migrator) printList(title string, items []string) {
	if len(items) == 0 {
		return
	}
	m.out.Linef("%s:", title)
	for _, item := range items {
		m.out.Linef("  - %s", item)
	}
	m.out.Linef("")
}
