package render

import (
	"io"
	"regexp"
	"strings"

	"github.com/telark/apiserver/internal/platform/safetext"
)

// Markdown writes the document with GitHub's tables.
func (d *Document) Markdown(out io.Writer) error {
	lines := []string{"# Freeze report: " + literal(d.Title), "", "**" + literal(d.Verdict) + "**", ""}
	for _, caveat := range d.Caveats {
		lines = append(lines, "> "+literal(caveat), "")
	}
	for _, f := range d.Facts {
		lines = append(lines, "- "+f.Name+": "+literal(f.Value))
	}
	if d.Description != "" {
		lines = append(lines, "- Description: "+literal(d.Description))
	}
	for _, s := range d.Sections {
		if lines = append(lines, "", "## "+s.Title, ""); len(s.Rows) == 0 {
			lines = append(lines, "None.")
			continue
		}
		lines = append(lines, tableRow(s.Header()), strings.Repeat("|---", len(s.Header()))+"|")
		for _, r := range s.Rows {
			lines = append(lines, tableRow(s.Cells(r)))
		}
	}
	_, err := io.WriteString(out, strings.Join(lines, "\n")+"\n")
	return err
}

func tableRow(cells []string) string {
	for i, cell := range cells {
		cells[i] = literal(cell)
	}
	return "| " + strings.Join(cells, " | ") + " |"
}

// markup matches inline Markdown syntax, including bare links.
// Block syntax needs no escaping, because user input never starts a line.
var markup = regexp.MustCompile("[\\\\`*_~\\[\\]<>|&#!$@]|://|(?i:www)\\.")

func literal(text string) string {
	return markup.ReplaceAllStringFunc(safetext.Safe(text), func(found string) string {
		if name, isHost := strings.CutSuffix(found, "."); isHost {
			return name + `\.`
		}
		return `\` + found
	})
}
