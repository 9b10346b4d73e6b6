package render

import (
	"strings"

	"github.com/telark/apiserver/internal/cli/terminal"
)

// Print prints the document for a terminal.
func (d *Document) Print(out *terminal.Printer) {
	style := terminal.Red
	if d.Held {
		style = terminal.Green
	}
	out.Linef("%s\n\n%s", terminal.Bold.Of("Freeze report: "+d.Title), style.Of(d.Verdict))
	for _, caveat := range d.Caveats {
		out.Linef("%s", terminal.Yellow.Of(caveat))
	}
	var facts [][]any
	for _, f := range d.Facts {
		facts = append(facts, []any{f.Name + ":", f.Value})
	}
	out.Linef("")
	out.Table(nil, facts)
	for _, s := range d.Sections {
		switch {
		case len(s.Rows) == 0:
			out.Linef("\n%s: none", terminal.Bold.Of(s.Title))
		case s.IsSpecs():
			d.printSpecs(out, s.Title)
		default:
			s.print(out)
		}
	}
}

// printSpecs gives each term a line, since a table of them would be wider than any terminal.
func (d *Document) printSpecs(out *terminal.Printer, title string) {
	out.Linef("\n%s", terminal.Bold.Of(title))
	for _, spec := range d.Specs() {
		out.Linef("%s", spec.Heading)
		for _, term := range spec.Terms {
			out.Linef("  %s", term)
		}
	}
}

func (s section) print(out *terminal.Printer) {
	header, rows := s.Header(), make([][]any, len(s.Rows))
	for i := range header {
		header[i] = strings.ToUpper(header[i])
	}
	for i, r := range s.Rows {
		var style terminal.Style
		if r.Flagged {
			style = terminal.Red
		}
		for _, cell := range s.Cells(r) {
			rows[i] = append(rows[i], style.Of(cell))
		}
	}
	out.Linef("\n%s", terminal.Bold.Of(s.Title))
	out.Table(header, rows)
}
