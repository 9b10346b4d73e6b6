package render

import (
	_ "embed"
	"html/template"
	"io"
	"strings"
	"time"

	"github.com/telark/apiserver/internal/platform/safetext"
)

//go:embed report.html
var pageSource string

// HTML writes the document as one self-contained page, with no scripts and no external resources.
func (d *Document) HTML(out io.Writer) error {
	// Use safetext too, because html/template does not escape bidirectional control characters and browsers obey them.
	page, err := template.New("report").Funcs(template.FuncMap{"text": safetext.Safe, "lines": lines, "isTime": isTime}).Parse(pageSource)
	if err != nil {
		return err
	}
	return page.Execute(out, d)
}

func lines(text string) []string {
	return strings.Split(strings.ReplaceAll(strings.TrimSpace(text), "\r\n", "\n"), "\n")
}

func isTime(text string) bool {
	_, err := time.Parse(time.RFC3339, text)
	return err == nil
}
