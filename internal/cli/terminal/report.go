package terminal

import (
	"strings"

	"github.com/telark/apiserver/internal/evidence/render"
)

// Report prints a plan's report.
func (p *Printer) Report(d *render.Document) {
	style := Red
	if d.Held {
		style = Green
	}
	p.Linef("%s\n\n%s", Bold.Of("Freeze report: "+d.Title), style.Of(d.Verdict))
	for _, caveat := range d.Caveats {
		p.Linef("%s", Yellow.Of(caveat))
	}
	var facts [][]any
	for _, f := range d.Facts {
		facts = append(facts, []any{f.Name + ":", f.Value})
	}
	p.Linef("")
	p.Table(nil, facts)
	for _, s := range d.Sections {
		switch {
		case len(s.Rows) == 0:
			p.Linef("\n%s: none", Bold.Of(s.Title))
		case s.IsSpecs():
			p.printSpecs(d, s.Title)
		default:
			p.printSection(s)
		}
	}
}

// printSpecs gives each term a line, since a table of them would be wider than any terminal.
func (p *Printer) printSpecs(d *render.Document, title string) {
	p.Linef("\n%s", Bold.Of(title))
	for _, spec := range d.Specs() {
		p.Linef("%s", spec.Heading)
		for _, term := range spec.Terms {
			p.Linef("  %s", term)
		}
	}
}

func (p *Printer) printSection(s render.Section) {
	header, rows := s.Header(), make([][]any, len(s.Rows))
	for i := range header {
		header[i] = strings.ToUpper(header[i])
	}
	for i, r := range s.Rows {
		var style Style
		if r.Flagged {
			style = Red
		}
		for _, cell := range s.Cells(r) {
			rows[i] = append(rows[i], style.Of(cell))
		}
	}
	p.Linef("\n%s", Bold.Of(s.Title))
	p.Table(header, rows)
}
