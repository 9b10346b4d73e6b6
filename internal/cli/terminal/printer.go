package terminal

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/mattn/go-runewidth"
	"golang.org/x/term"
	"k8s.io/cli-runtime/pkg/printers"

	"github.com/telark/apiserver/internal/platform/safetext"
)

// Printer prints lines and escapes their arguments, so that no argument can send control sequences to the terminal.
type Printer struct {
	out    io.Writer
	colour bool
	err    error
}

// NewPrinter returns a printer that uses colour only on a terminal, and not under NO_COLOR.
func NewPrinter(out io.Writer) *Printer {
	return &Printer{out: out, colour: printers.AllowsColorOutput(out)}
}

// Linef prints one line. It converts every argument to an escaped string first, so use only the verbs %s and %v.
// A Span, or a slice of them, is printed in its style.
func (p *Printer) Linef(format string, args ...any) { p.Promptf(format+"\n", args...) }

// Promptf is Linef without the end of the line.
func (p *Printer) Promptf(format string, args ...any) {
	texts := make([]any, len(args))
	for i, arg := range args {
		texts[i] = display(arg, p.colour)
	}
	_, _ = p.Write(fmt.Appendf(nil, format, texts...)) // Err reports it.
}

// Table prints rows in columns, under a header unless that is nil. It formats cells as Linef formats its arguments.
func (p *Printer) Table(header []string, rows [][]any) { p.Stream(header).print(rows) }

// Write prints a document without escaping it. The caller must already have escaped it for its format.
func (p *Printer) Write(document []byte) (n int, _ error) {
	if p.err == nil {
		n, p.err = p.out.Write(document)
	}
	return n, p.err
}

// Err returns the error that stopped the printing, if one did.
func (p *Printer) Err() error { return p.err }

// Width returns the number of columns of the terminal, or 0 if the output is not a terminal.
func (p *Printer) Width() int {
	file, ok := p.out.(*os.File)
	if !ok {
		return 0
	}
	width, _, _ := term.GetSize(int(file.Fd()))
	return max(width, 0)
}

// Ignore the locale when measuring width. In East Asian locales the timeline's blocks would count as two columns.
var columns = runewidth.Condition{StrictEmojiNeutral: true}

func widthOf(cell any) int { return columns.StringWidth(display(cell, false)) }

func display(value any, colour bool) string {
	switch value := value.(type) {
	case Span:
		if colour && value.Style != "" && value.Text != "" {
			return "\x1b[" + string(value.Style) + "m" + safetext.Safe(value.Text) + "\x1b[0m"
		}
		return safetext.Safe(value.Text)
	case []Span:
		var joined strings.Builder
		for _, span := range value {
			joined.WriteString(display(span, colour))
		}
		return joined.String()
	default:
		return safetext.Safe(fmt.Sprint(value))
	}
}
