package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/telark/apiserver/internal/cli/terminal"
)

// output is the flag -o. Its format is empty for the command's text for people.
type output struct {
	format  string
	allowed []string
}

// addOutput gives a command -o, with json, yaml and any more formats.
func addOutput(cmd *cobra.Command, more ...string) *output {
	o := &output{allowed: append([]string{"json", "yaml"}, more...)}
	cmd.Flags().VarP(o, "output", "o", "Output format: "+strings.Join(o.allowed, ", "))
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("output", cobra.FixedCompletions(o.allowed, cobra.ShellCompDirectiveNoFileComp)))
	return o
}

func (o *output) String() string { return o.format }
func (o *output) Type() string   { return "format" }

func (o *output) Set(format string) error {
	if !slices.Contains(o.allowed, format) {
		return fmt.Errorf("must be one of %s", strings.Join(o.allowed, ", "))
	}
	o.format = format
	return nil
}

// print prints value as JSON or YAML if one of those was asked for, and otherwise calls text.
func (o *output) print(out *terminal.Printer, value any, text func()) error {
	switch o.format {
	case "json":
		return out.JSON(value)
	case "yaml":
		return out.YAML(value)
	}
	text()
	return out.Err()
}
