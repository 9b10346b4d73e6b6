package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/telark/apiserver/internal/cli/backup"
	"github.com/telark/apiserver/internal/cli/terminal"
)

// backupFlags has what backup and restore share.
type backupFlags struct {
	*session
	file   string
	dryRun bool
}

func (b *backupFlags) command(name, short string, run func(context.Context, backup.Cluster) error) *cobra.Command {
	cmd := &cobra.Command{Use: name + " FILE", Short: short, Args: cobra.MaximumNArgs(1)}
	cmd.Flags().StringVarP(&b.file, "file", "f", "", "The file, if it is not the argument")
	cmd.Flags().VarPF((*dryRunFlag)(&b.dryRun), "dry-run", "", "Only say what would be done").NoOptDefVal = "true"
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if (len(args) == 0) == (b.file == "") {
			return errors.New("name one file")
		}
		b.file += strings.Join(args, "")
		config, err := b.config()
		if err != nil {
			return err
		}
		cluster, err := backup.Connect(config, b.namespace, b.progress())
		if err != nil {
			return err
		}
		return b.explainDirect(run(cmd.Context(), cluster))
	}
	return cmd
}

// progress prints a line at most once a second.
func (b *backupFlags) progress() func(text string) {
	last := time.Now()
	return func(text string) {
		if time.Since(last) >= time.Second {
			last = time.Now()
			b.errOut.Linef("%s", terminal.Dim.Of(text+" ..."))
		}
	}
}

// explainDirect is for requests that go to the CRDs, and so work while Telark is uninstalled.
func (s *session) explainDirect(err error) error {
	switch {
	case apierrors.IsForbidden(err) && strings.Contains(err.Error(), "telark-crd-guard"):
		return fail(exitNoRights, "no rights: the write guard lets only Telark write its stored objects").
			next("For the time being, add your user name to the chart value app.crdGuard.extraAllowedUsers.")
	case apierrors.IsForbidden(err):
		return fail(exitNoRights, "no rights: %w", err).next("This takes an administrator's rights in the namespace " + s.namespace + ", also to its Secrets.")
	case errors.Is(err, backup.ErrNotInstalled):
		return fail(exitNoTelark, "%w", err).next("Install the chart telark-crds, or name Telark's namespace with -n.")
	}
	return err
}

func backupCommand(s *session) *cobra.Command {
	b := &backupFlags{session: s}
	cmd := b.command("backup", "Save all that Telark stores in the cluster to a file", func(ctx context.Context, cluster backup.Cluster) (err error) {
		var saved []backup.Count
		if b.dryRun {
			saved, err = cluster.Save(ctx, io.Discard)
		} else {
			err = writeFile(b.file, func(out io.Writer, _ string) (err error) {
				saved, err = cluster.Save(ctx, out)
				return err
			})
		}
		if err != nil {
			return err
		}
		var rows [][]any
		for _, count := range saved {
			rows = append(rows, []any{count.What, count.Objects})
		}
		b.out.Table([]string{"SAVED", "OBJECTS"}, rows)
		if b.dryRun {
			b.out.Linef("\nWould write %s (dry run).", b.file)
		} else {
			b.out.Linef("\nWrote %s. It has Telark's keys; keep it as you would a Secret.", b.file)
		}
		return nil
	})
	cmd.Example = "  kubectl telark backup telark.json"
	return cmd
}

func restoreCommand(s *session) *cobra.Command {
	b, overwrite := &backupFlags{session: s}, false
	cmd := b.command("restore", "Bring back what a backup has, and the cluster has lost", func(ctx context.Context, cluster backup.Cluster) error {
		saved, err := readBackup(b.file, b.namespace)
		if err != nil {
			return fail(exitUsage, "%w", err)
		}
		restore, err := cluster.Prepare(ctx, saved, overwrite)
		if err != nil {
			return err
		}
		if b.dryRun {
			b.printRestore(restore)
			return nil
		}
		if err := restore.Run(ctx); err != nil {
			b.errOut.Linef("The restore stopped midway. It is safe to run again.")
			return err
		}
		b.printRestore(restore)
		if pending := restore.AwaitPlans(ctx); len(pending) > 0 {
			b.errOut.Linef("%s the controllers have not acted on %s yet. Until they do, a restored plan refuses nothing, whatever its status says.",
				terminal.Yellow.Of("Warning:"), counted(len(pending), "plan"))
		}
		return nil
	})
	cmd.Long = `Bring back what a backup has, and the cluster has lost.

What the cluster has is newer, and stays, unless you pass --overwrite. Even then, a restore brings back no exception,
and no user, group, role or credential that was changed or deleted here. The journal records the restore.`
	cmd.Example = "  kubectl telark restore telark.json --dry-run\n  kubectl telark restore telark.json"
	cmd.Flags().BoolVar(&overwrite, "overwrite", false, "Also put back the plans, applications and settings that have changed since")
	return cmd
}

func readBackup(path, namespace string) (*backup.File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	saved, err := backup.Read(asText(file), namespace)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return saved, nil
}

func (b *backupFlags) printRestore(restore *backup.Restore) {
	var rows [][]any
	for _, step := range restore.Steps {
		if step.WorthALine() {
			rows = append(rows, []any{step.Name(), string(step.Outcome), step.Why})
		}
	}
	if len(rows) > 0 {
		b.out.Table([]string{"OBJECT", "OUTCOME", "WHY"}, rows)
		b.out.Linef("")
	}
	if b.dryRun {
		b.out.Linef("%s (dry run).", restore.Summary())
	} else {
		b.out.Linef("%s.", restore.Summary())
	}
}
