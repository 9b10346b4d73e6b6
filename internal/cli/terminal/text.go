// Package terminal prints untrusted text to a terminal safely, with optional colour.
package terminal

// Style is a way to set text apart. The zero Style is plain.
type Style string

// The styles, as the parameters of their escape sequences.
const (
	Bold   Style = "1"
	Dim    Style = "2"
	Red    Style = "31"
	Green  Style = "32"
	Yellow Style = "33"
	Cyan   Style = "36"
)

// Span is text in one style.
type Span struct {
	Style Style
	Text  string
}

// Of returns text in the style.
func (s Style) Of(text string) Span { return Span{s, text} }
