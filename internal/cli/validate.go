package cli

import (
	"cmp"
	"time"

	"github.com/spf13/cobra"

	"github.com/telark/apiserver/internal/cli/lint"
	"github.com/telark/apiserver/internal/cli/manifest"
	"github.com/telark/apiserver/internal/cli/terminal"
)

func validateCommand(s *session) *cobra.Command {
	var paths []string
	cmd := &cobra.Command{
		Use:   "validate -f FILE|DIR|-",
		Short: "Check plan files, with no cluster",
		Long: `Check plan files as the API server would, with no cluster and no kubeconfig.

Custom categories and excluded namespaces come from a Category or a TelarkConfig among the
files, or else are the built-in ones. Other kinds are skipped. It exits 1 if a file is invalid,
and 2 if one cannot be read.`,
		Example: "  kubectl telark validate -f plans/",
		Args:    cobra.NoArgs,
	}
	addFilenames(cmd, &paths)
	format := addOutput(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		documents, skipped, err := manifest.Select(paths, s.in, lint.Concerns)
		if err != nil {
			return s.unreadable(err)
		}
		report, err := lint.Check(cmd.Context(), documents, s.namespace, time.Now())
		if err != nil {
			return err
		}
		report.Skipped += skipped
		if err := format.print(s.out, report, func() { s.printFindings(report) }); err != nil || report.Valid {
			return err
		}
		return errAnswerIsNo
	}
	return cmd
}

func (s *session) printFindings(report lint.Report) {
	for _, f := range report.Warnings {
		s.errOut.Linef("%s %s: %s: %s", terminal.Yellow.Of("Warning:"), f.Position, f.Field, f.Message)
	}
	for _, f := range report.Errors {
		s.out.Linef("%s: %s: %s", f.Position, terminal.Bold.Of(cmp.Or(f.Field, "(document)")), f.Message)
	}
	verdict := terminal.Green.Of("valid")
	if !report.Valid {
		verdict = terminal.Red.Of("invalid, with " + counted(len(report.Errors), "error"))
	}
	s.out.Linef("%s: %s checked, %s of other kinds skipped", verdict, counted(report.Checked, "object"), report.Skipped)
}
