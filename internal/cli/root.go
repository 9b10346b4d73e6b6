// Package cli holds the commands of kubectl telark.
package cli

import (
	"cmp"
	"context"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	"k8s.io/klog/v2"
)

// Run runs a command line, whose first word is the program, and returns the exit code.
func Run(args []string, streams genericiooptions.IOStreams) int {
	klog.SetLogger(logr.Discard()) // client-go would log the errors that it also returns, and unescaped.
	s := newSession(streams)
	root := newRoot(s)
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
	}
	root.SetIn(s.in)
	root.SetOut(s.out)
	root.SetErr(s.errOut)
	s.addFlags(root.PersistentFlags())
	addGroup(root, "Manifests and plan files:", fileCommands(s)...)
	return root
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, cmd := range commands {
		cmd.GroupID = title
		root.AddCommand(cmd)
	}
}
