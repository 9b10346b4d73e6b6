package terminal

import (
	"io"
	"strings"
)

// A Stream is a table whose rows arrive over time. Its columns only widen.
type Stream struct {
	out *Printer
	// header is nil once it is printed.
	header []string
	widths map[int]int
}

// Stream returns a table that prints its header with its first rows.
func (p *Printer) Stream(header []string) *Stream {
	return &Stream{out: p, header: header, widths: map[int]int{}}
}

// Add prints more rows.
func (s *Stream) Add(rows [][]any) {
	if len(rows) > 0 {
		s.print(rows)
	}
}

func (s *Stream) print(rows [][]any) {
	if s.header != nil {
		titles := make([]any, len(s.header))
		for i, title := range s.header {
			titles[i] = Bold.Of(title)
		}
		rows, s.header = append([][]any{titles}, rows...), nil
	}
	for _, row := range rows {
		for i, cell := range row {
			s.widths[i] = max(s.widths[i], widthOf(cell))
		}
	}
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			line.WriteString(display(cell, s.out.colour) + strings.Repeat(" ", s.widths[i]-widthOf(cell)+2))
		}
		_, _ = io.WriteString(s.out, strings.TrimRight(line.String(), " ")+"\n") // Err reports it.
	}
}
