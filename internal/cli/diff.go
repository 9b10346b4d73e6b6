package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

type comparison struct {
	*session
	target
	from   string
	output *output
}

func diffCommand(s *session) *cobra.Command {
	c := &comparison{session: s}
	cmd := s.applicationCommand("diff", "Show what a rollback would change, or how two snapshots differ", c.run)
	cmd.Example = "  kubectl telark diff frontend --to last-healthy\n  kubectl telark diff frontend --from 3 --to 4"
	cmd.Annotations = map[string]string{roleAnnotation: "telark-operator (with --from, telark-viewer)"}
	c.output = addOutput(cmd)
	c.target.addFlags(s, cmd)
	cmd.Flags().StringVar(&c.from, "from", "", "Compare from this generation or snapshot, and not from the application as it is")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("from", candidates(s.generations).complete))
	cmd.MarkFlagsMutuallyExclusive("from", "include-secrets")
	cmd.MarkFlagsMutuallyExclusive("from", "prune")
	return cmd
}

func (c *comparison) run(ctx context.Context, application string) error {
	spec, err := c.spec()
	if err != nil {
		return err
	}
	if c.from != "" {
		return c.betweenSnapshots(ctx, application)
	}
	spec.DiffOnly = true
	preview := &v1beta1.Rollback{Spec: spec}
	if err := c.act(ctx, preview, applications, application, "rollback", true); err != nil {
		return err
	}
	return c.output.print(c.out, preview, func() { printPreview(c.out, application, preview.Status) })
}
