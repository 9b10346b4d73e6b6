// Package calendar says what is frozen and what is coming: as a table, a timeline or iCalendar.
package calendar

import (
	"cmp"
	"slices"
	"time"

	"github.com/telark/apiserver/internal/freeze/window"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

// Calendar is how the plans stand now, and their windows over some days.
type Calendar struct {
	Now   time.Time `json:"now"`
	From  time.Time `json:"from"`
	Until time.Time `json:"until"`
	Plans []Entry   `json:"plans"`

	// firstDay is a time on the first day, in the zone that is shown.
	firstDay time.Time
	days     int
}

// Entry is a plan's spec in force or, where there is none, the one that it asks for.
// An edit that waits for approval is a second entry.
type Entry struct {
	Name     string                `json:"name"`
	Edit     bool                  `json:"edit,omitempty"`
	State    State                 `json:"state"`
	Mode     v1alpha1.PlanMode     `json:"mode"`
	Scope    v1alpha1.PlanScope    `json:"scope"`
	Policies []v1alpha1.TemplateID `json:"policies"`
	// Window is the one that is open, or else the next, or else the last.
	Window Window `json:"window"`
	// Windows are those within the calendar's days, whole.
	Windows []Window `json:"windows"`
	// Notes say, for people, what the state alone does not.
	Notes []string `json:"notes,omitempty"`

	plan *v1alpha1.ProtectionPlan
	spec *v1alpha1.ProtectionPlanSpec
}

// Window lacks a start or an end where it has none.
type Window struct {
	Start time.Time `json:"startAt,omitzero"`
	End   time.Time `json:"endAt,omitzero"`
}

func inUTC(w window.Window) Window { return Window{w.Start.UTC(), w.End.UTC()} }

func (w Window) overlaps(from, to time.Time) bool {
	return w.Start.Before(to) && !window.Window(w).Closed(from)
}

// Of returns the calendar of some days, in the zone of firstDay, which is any time on the first.
func Of(plans []v1beta1.ProtectionPlan, now, firstDay time.Time, days int) *Calendar {
	c := &Calendar{Now: now.UTC().Truncate(time.Second), Plans: []Entry{}, firstDay: firstDay, days: days}
	c.From, c.Until = c.hour(0).UTC(), c.hour(24*days).UTC()
	for _, served := range plans {
		plan := &v1alpha1.ProtectionPlan{ObjectMeta: served.ObjectMeta, Spec: served.Spec, Status: served.Status}
		for _, e := range entriesOf(plan, now) {
			c.addWindows(&e)
			c.Plans = append(c.Plans, e)
		}
	}
	slices.SortStableFunc(c.Plans, func(a, b Entry) int {
		return cmp.Or(slices.Index(byUrgency, a.State)-slices.Index(byUrgency, b.State), a.Window.Start.Compare(b.Window.Start), cmp.Compare(a.Name, b.Name))
	})
	return c
}

// hour returns when the clocks show so many hours after the first day's midnight.
func (c *Calendar) hour(hours int) time.Time {
	year, month, day := c.firstDay.Date()
	t := time.Date(year, month, day, hours, 0, 0, 0, c.firstDay.Location())
	if t.Hour() == (hours+23)%24 { // The clocks skip it, and Go has chosen the hour before.
		return t.Add(time.Hour)
	}
	return t
}

func (c *Calendar) addWindows(e *Entry) {
	e.Windows = []Window{}
	schedule, err := window.Of(e.spec)
	if err != nil {
		e.Notes = append(e.Notes, "Its windows cannot be worked out: "+err.Error())
		return
	}
	e.Window = inUTC(schedule.At(c.Now))
	// A schedule reaches back beyond the plan's life, but nothing was frozen then.
	from := slices.MaxFunc([]time.Time{c.From, e.plan.CreationTimestamp.Time}, time.Time.Compare)
	if from.Before(c.Until) {
		for w := range schedule.Between(from, c.Until) {
			e.Windows = append(e.Windows, inUTC(w))
		}
	}
}

func (e Entry) label() string {
	if e.Edit {
		return e.Name + " (edit)"
	}
	return e.Name
}
