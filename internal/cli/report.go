package cli

import (
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/telark/apiserver/internal/evidence/render"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

type reporting struct {
	*session
	output *output
	window string
	list   bool
}

func reportCommand(s *session) *cobra.Command {
	r := &reporting{session: s}
	cmd := s.planCommand("report", "Show the evidence of one of a plan's windows, also of a deleted plan", r.run)
	cmd.Example = "  kubectl telark report holiday -o html > holiday.html\n  kubectl telark report weekend --list"
	r.output = addOutput(cmd, "markdown", "csv", "html")
	cmd.Flags().StringVar(&r.window, "window", "", "The id of the window (default the latest that has opened)")
	cmd.Flags().BoolVar(&r.list, "list", false, "List the windows that have a report")
	cmd.MarkFlagsMutuallyExclusive("window", "list")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("window", candidates(r.windowIDs).complete))
	return cmd
}

func (r *reporting) run(ctx context.Context, plan string) error {
	write, isDocument := map[string]func(*render.Document, io.Writer) error{
		"markdown": (*render.Document).Markdown, "csv": (*render.Document).CSV, "html": (*render.Document).HTML,
	}[r.output.format]
	if r.list && isDocument {
		return errors.New("--list takes -o json or -o yaml only")
	}
	path := []string{plan, "report"}
	if r.window != "" {
		path = append(path, r.window)
	}
	var report v1beta1.PlanReport
	if err := r.get(ctx, &report, plans, path...); err != nil {
		return err
	}
	switch {
	case r.list:
		return r.output.print(r.out, report.Windows, func() { r.printWindows(&report) })
	case isDocument:
		return write(render.Of(&report), r.out)
	}
	return r.output.print(r.out, report, func() { r.out.Report(render.Of(&report)) })
}

func (r *reporting) printWindows(report *v1beta1.PlanReport) {
	var rows [][]any
	for _, w := range report.Windows {
		end := "never"
		if w.EndAt != nil {
			end = stamp(*w.EndAt)
		}
		rows = append(rows, []any{w.ID, stamp(w.StartAt), end})
	}
	r.printRows([]string{"WINDOW", "OPENS", "CLOSES"}, rows, "No window of "+report.Name+" has a report yet.")
}

func (r *reporting) windowIDs(ctx context.Context, args []string) (ids []string) {
	var report v1beta1.PlanReport
	if len(args) == 1 && r.get(ctx, &report, plans, args[0], "report") == nil {
		for _, w := range report.Windows {
			ids = append(ids, w.ID)
		}
	}
	return ids
}
