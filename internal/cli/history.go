package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/telark/apiserver/internal/cli/terminal"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

func historyCommand(s *session) *cobra.Command {
	var (
		o          *output
		generation int64
	)
	cmd := s.applicationCommand("history", "List an application's changes, and who made them", func(ctx context.Context, name string) error {
		var app v1beta1.Application
		if err := s.get(ctx, &app, applications, name); err != nil {
			return err
		}
		log := app.Status.History.ChangeLog
		if generation == 0 {
			return o.print(s.out, app.Status.History, func() { s.printHistory(&app) })
		}
		i := slices.IndexFunc(log, func(e v1alpha1.ChangeLogEntry) bool { return e.Generation == generation })
		if i < 0 {
			return fail(exitNo, "the history of %s has no generation %d", name, generation).next("See: kubectl telark history " + name + s.namespaceFlag())
		}
		return o.print(s.out, log[i], func() { s.printEntry(log[i]) })
	})
	o = addOutput(cmd)
	cmd.Flags().Int64Var(&generation, "generation", 0, "Show this entry field by field")
	return cmd
}

var historyHeader = []string{"GENERATION", "AT", "CLASS", "SEVERITY", "BY", "SUMMARY"}

func (s *session) printHistory(app *v1beta1.Application) {
	var rows [][]any
	for _, e := range app.Status.History.ChangeLog {
		rows = append(rows, historyRow(e))
	}
	s.printRows(historyHeader, rows, app.Name+" has no recorded changes.")
	s.printHold(s.errOut, app)
}

func historyRow(e v1alpha1.ChangeLogEntry) []any {
	summary := []terminal.Span{{Text: e.Summary}}
	if e.RollbackID != "" {
		summary = append(summary, terminal.Cyan.Of(" ["+e.RollbackID+"]"))
	}
	if len(e.ContradictsPlans) > 0 {
		summary = append(summary, terminal.Red.Of(" [against "+strings.Join(e.ContradictsPlans, ", ")+"]"))
	}
	authors := append([]string{cmp.Or(e.ChangedBy, "-")}, e.AlsoChangedBy...)
	return []any{e.Generation, stamp(e.DetectedAt), e.ChangeClass, e.Severity, strings.Join(authors, ", "), summary}
}

func (s *session) printEntry(e v1alpha1.ChangeLogEntry) {
	s.out.Table(historyHeader, [][]any{historyRow(e)})
	for _, c := range e.Changes {
		s.out.Linef("\n%s (by %s)", c.Description, cmp.Or(c.ChangedBy, e.ChangedBy, "someone unknown"))
		printValues(s.out, c.OldValue, c.NewValue)
	}
	if e.OmittedChanges > 0 {
		s.out.Linef("\n%s more changes did not fit into the entry.", e.OmittedChanges)
	}
}

func (s *session) printHold(out *terminal.Printer, app *v1beta1.Application) {
	if hold := app.Status.Hold; hold != nil {
		out.Linef("%s since %s, for %s. To hand control back: kubectl telark resume %s", terminal.Yellow.Of(
			fmt.Sprintf("GitOps tools are kept from %d of its objects", len(hold.Objects))), stamp(hold.Since), hold.By, app.Name+s.namespaceFlag())
	}
}
