package calendar

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/telark/apiserver/internal/cli/terminal"
	"github.com/telark/apiserver/internal/freeze/window"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// A mark fills one column of the timeline. Each has its own character, so the timeline also works without colour.
type mark struct {
	terminal.Span
	meaning string
}

var (
	markFree     = mark{terminal.Dim.Of("·"), ""}
	markEnforce  = mark{terminal.Cyan.Of("█"), "enforce"}
	markAudit    = mark{terminal.Green.Of("▒"), "audit"}
	markWaiting  = mark{terminal.Yellow.Of("░"), "not approved"}
	markEmpty    = mark{terminal.Yellow.Of("?"), "covers nothing"}
	markCanceled = mark{terminal.Dim.Of("x"), "canceled"}
	markBroken   = mark{terminal.Red.Of("!"), "not holding"}
)

const defaultWidth = 100

func (c *Calendar) printTimeline(out *terminal.Printer, entries []Entry) {
	labels := 0
	for _, e := range entries {
		labels = max(labels, len(e.label()))
	}
	step := c.hoursPerColumn(cmp.Or(out.Width(), defaultWidth) - labels - 2)
	var edges []time.Time
	for hours := 0; hours < 24*c.days; hours += step {
		edges = append(edges, c.hour(hours))
	}
	edges = append(edges, c.Until)

	rows, used := [][]any{{"", c.axis(step, len(edges)-1)}}, map[mark]bool{}
	for _, e := range entries {
		var bar []terminal.Span
		for _, m := range c.marks(e, edges) {
			if used[m] = true; len(bar) > 0 && bar[len(bar)-1].Style == m.Style {
				bar[len(bar)-1].Text += m.Text
			} else {
				bar = append(bar, m.Span)
			}
		}
		rows = append(rows, []any{e.label(), bar})
	}
	if after := slices.IndexFunc(edges, c.Now.Before); after > 0 {
		rows = append(rows, []any{"", terminal.Bold.Of(strings.Repeat(" ", after-1) + "^ now")})
	}
	out.Table(nil, rows)

	var legend []terminal.Span
	for _, m := range []mark{markEnforce, markAudit, markWaiting, markEmpty, markCanceled, markBroken} {
		if used[m] {
			legend = append(legend, m.Span, terminal.Span{Text: " " + m.meaning + "   "})
		}
	}
	out.Linef("\n%sA column is %sh; days are in %s.", legend, step, c.zoneName())
}

// hoursPerColumn returns the finest scale that fits the width, and at which no column covers only part of two days.
func (c *Calendar) hoursPerColumn(width int) int {
	width = max(width, 28)
	for _, hours := range []int{1, 2, 3, 4, 6, 8, 12} {
		if 24*c.days/hours <= width {
			return hours
		}
	}
	return 24 * ((c.days + width - 1) / width)
}

// axis labels as many days as fit. A label shows the month when the month changes.
func (c *Calendar) axis(step, columns int) string {
	var (
		axis  string
		month time.Month
	)
	for column := range columns {
		day := c.hour(column * step)
		label := day.Format("|Mon 2 ")
		if day.Month() != month || step > 24 {
			label = day.Format("|Jan 2 ")
		}
		const room = len("|Mon 22")
		if every := (room*step + 23) / 24 * 24; column*step%every == 0 && column+len(label)-1 <= columns {
			axis, month = fmt.Sprintf("%-*s%s", column, axis, strings.TrimSpace(label)), day.Month()
		}
	}
	return axis
}

// marks fills every column that a window overlaps, so that short windows stay visible.
func (c *Calendar) marks(e Entry, edges []time.Time) []mark {
	marks, windows := make([]mark, len(edges)-1), e.Windows
	for i := range marks {
		from, to := edges[i], edges[i+1]
		for len(windows) > 0 && window.Window(windows[0]).Closed(from) {
			windows = windows[1:]
		}
		if marks[i] = markFree; len(windows) > 0 && windows[0].Start.Before(to) && e.plan.CreationTimestamp.Time.Before(to) {
			marks[i] = c.markOf(e, windows[0], to)
		}
	}
	return marks
}

// markOf returns the mark for the part of a window that ends at to.
func (c *Calendar) markOf(e Entry, w Window, to time.Time) mark {
	status := e.plan.Status
	switch {
	case e.State == Canceled && (status.TerminatedAt == nil || status.Approval.ApprovedSpec == nil || to.After(status.TerminatedAt.Time)):
		return markCanceled
	case e.State == Waiting || status.Approval.ApprovedSpec == nil:
		return markWaiting
	case e.State == Empty:
		return markEmpty
	case (e.State == Drifted || e.State == Unenforced) && w.overlaps(c.Now, c.Now.Add(time.Second)):
		return markBroken
	case e.Mode == v1alpha1.ModeAudit:
		return markAudit
	}
	return markEnforce
}

func (c *Calendar) zoneName() string {
	if zone := c.firstDay.Location(); zone != time.Local {
		return zone.String()
	}
	return c.firstDay.Format("MST")
}
