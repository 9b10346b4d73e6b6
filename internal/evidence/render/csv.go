package render

import (
	"encoding/csv"
	"io"
	"regexp"

	"github.com/telark/apiserver/internal/platform/safetext"
)

// CSV writes the document as one table, whose first column says what kind of thing a row is.
func (d *Document) CSV(out io.Writer) error {
	records := [][]string{{"kind", "at", "until", "who", "what", "outcome", "count", "detail"}}
	add := func(kind string, cells [columns]string) {
		record := []string{kind}
		for _, cell := range cells {
			record = append(record, formula.ReplaceAllString(safetext.Safe(cell), "$1'$2"))
		}
		records = append(records, record)
	}
	r := d.report
	add("window", [columns]string{colAt: stamp(r.Window.StartAt.Time), colUntil: stampOf(r.Window.EndAt), colWhat: d.Plan + "/" + r.Window.ID, colDetail: d.Verdict})
	add("generated", [columns]string{colAt: stamp(r.GeneratedAt.Time)})
	if r.DeletedAt != nil {
		add("deleted", [columns]string{colAt: stampOf(r.DeletedAt)})
	}
	for _, caveat := range d.Caveats {
		add("caveat", [columns]string{colDetail: caveat})
	}
	for _, s := range d.Sections {
		for _, row := range s.Rows {
			add(s.kind, row.cells)
		}
	}
	return csv.NewWriter(out).WriteAll(records)
}

// formula matches text that a spreadsheet would run as a formula.
// It also matches after a semicolon, which is the cell separator in many locales.
var formula = regexp.MustCompile(`(^|;)([\pZ"]*[-=+@－＝＋＠])`)
