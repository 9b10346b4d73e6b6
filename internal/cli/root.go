// Package cli holds the commands of kubectl telark.
package cli

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	"k8s.io/klog/v2"
)

// Run runs a command line, whose first word is the program, and returns the exit code.
func Run(args []string, streams genericiooptions.IOStreams) int {
	klog.SetLogger(logr.Discard()) // client-go would log errors that it also returns, and would not escape them.
	s := newSession(streams)
	root := newRoot(s)
	// kubectl completes a plugin's arguments by running a program of this name.
	if strings.HasPrefix(filepath.Base(args[0]), "kubectl_complete-") {
		args = slices.Insert(slices.Clone(args), 1, cobra.ShellCompRequestCmd)
	}
	root.SetArgs(args[1:])
	ctx := context.Background()
	cmd, err := root.ExecuteContextC(ctx)
	if err = cmp.Or(err, s.out.Err()); err == nil {
		return 0
	}
	f := s.explain(ctx, cmd, err)
	f.print(s.errOut)
	return int(f.code)
}

func newRoot(s *session) *cobra.Command {
	root := &cobra.Command{
		Use:           "kubectl-telark",
		Short:         "See and decide on change freezes, and roll applications back",
		Long:          "See and decide on change freezes, and roll applications back.\n\n" + exitCodeHelp,
		Annotations:   map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl telark"},
		SilenceErrors: true,
		SilenceUsage:  true,
		Args:          knownCommand,
		RunE:          func(cmd *cobra.Command, _ []string) error { return cmd.Help() },

		SuggestionsMinimumDistance: 2,
	}
	root.SetIn(s.in)
	root.SetOut(s.out)
	root.SetErr(s.errOut)
	s.addFlags(root.PersistentFlags())
	addGroup(root, "Freezes:", statusCommand(s), calendarCommand(s), canDeployCommand(s), preflightCommand(s), freezeCommand(s))
	addGroup(root, "Decisions:", approveCommand(s), rejectCommand(s), cancelCommand(s), reactivateCommand(s), exceptCommand(s), breakGlassCommand(s))
	addGroup(root, "Applications:", whyCommand(s), insightsCommand(s),
		changesCommand(s), historyCommand(s), snapshotsCommand(s), diffCommand(s), rollbackCommand(s), resumeCommand(s), syncCommand(s))
	addGroup(root, "Evidence and backups:",
		violationsCommand(s), reportCommand(s), evidenceCommand(s), verifyCommand(s), backupCommand(s), restoreCommand(s), migrateCommand(s))
	addGroup(root, "Manifests and plan files:", canICommand(s), validateCommand(s))
	root.AddCommand(consoleCommand(s), inviteCommand(s), whoamiCommand(s), versionCommand(s))
	return root
}

// knownCommand replaces cobra's error for an unknown command, which has several lines. Errors are printed on one line.
func knownCommand(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	if similar := root.SuggestionsFor(args[0]); len(similar) > 0 {
		return fmt.Errorf("unknown command %q; did you mean %s?", args[0], strings.Join(similar, " or "))
	}
	return fmt.Errorf("unknown command %q", args[0])
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, cmd := range commands {
		cmd.GroupID = title
		root.AddCommand(cmd)
	}
}
