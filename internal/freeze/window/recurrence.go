package window

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // The images hold no zone files.

	"github.com/robfig/cron/v3"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/telark/apiserver/internal/platform/timetext"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

const maxDuration = 366 * day

// Recurrence is a parsed v1alpha1.Recurrence.
type Recurrence struct {
	zone  *time.Location
	rules []rule
}

// A rule is one cron schedule with its duration. It uses the cron library only for parsing.
// The library's Next misses a time that a clock change skips, and fires twice on a time that it repeats.
type rule struct {
	*cron.SpecSchedule
	duration time.Duration
}

// ParseRecurrence parses a recurrence. It returns every error that it finds, with field paths under path.
func ParseRecurrence(path *field.Path, spec *v1alpha1.Recurrence) (*Recurrence, field.ErrorList) {
	var errs field.ErrorList
	note := func(at *field.Path, value string, err error) {
		if err != nil {
			errs = append(errs, field.Invalid(at, value, err.Error()))
		}
	}
	zone, err := loadZone(spec.TimeZone)
	note(path.Child("timeZone"), spec.TimeZone, err)
	if len(spec.Windows) == 0 {
		errs = append(errs, field.Required(path.Child("windows"), "list at least one, with a cron and a duration"))
	}
	r := &Recurrence{zone: zone, rules: make([]rule, len(spec.Windows))}
	for i, w := range spec.Windows {
		at := path.Child("windows").Index(i)
		r.rules[i].SpecSchedule, err = parseCron(w.Cron)
		note(at.Child("cron"), w.Cron, err)
		r.rules[i].duration, err = timetext.ParseDuration(w.Duration, maxDuration)
		note(at.Child("duration"), w.Duration, err)
	}
	return r, errs
}

// zones caches time zones, because time.LoadLocation reads a file on every call.
var zones sync.Map

func loadZone(name string) (*time.Location, error) {
	if zone, ok := zones.Load(name); ok {
		return zone.(*time.Location), nil
	}
	zone, err := time.LoadLocation(name)
	// LoadLocation also accepts names that are not IANA zones, such as localtime and right/UTC.
	if err != nil || name == "Local" || !zoneShape.MatchString(name) {
		return nil, errors.New("must be an IANA time zone, spelt exactly, such as Europe/Berlin or UTC")
	}
	zones.Store(name, zone)
	return zone, nil
}

var zoneShape = regexp.MustCompile(`^[A-Z][-+\w]*(/[A-Z][-+\w]*)*$`)

func parseCron(text string) (*cron.SpecSchedule, error) {
	if strings.Contains(text, "TZ=") {
		return nil, errors.New("takes its zone from timeZone; remove the prefix")
	}
	parsed, err := cron.ParseStandard(strings.TrimSpace(text))
	schedule, ok := parsed.(*cron.SpecSchedule)
	if err == nil && !ok {
		err = errors.New("@every has no time of day")
	}
	if err != nil {
		return nil, fmt.Errorf(`must be minute, hour, day of month, month and day of week (0-6 or SUN-SAT), such as "0 16 * * FRI": %w`, err)
	}
	// A leap year has every date, and every weekday in every month.
	for date := time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC); date.Year() == 2000; date = date.Add(day) {
		if (rule{SpecSchedule: schedule}).firesOn(date) && schedule.Minute != 0 && schedule.Hour != 0 {
			return schedule, nil
		}
	}
	return nil, errors.New("never fires: there is no such date and time")
}

// firesOn follows cron's rule: if both the day of the month and the day of the week are restricted, either may match.
func (r rule) firesOn(date time.Time) bool {
	const star = 1 << 63 // How the library marks a field that was written as *.
	_, month, dayOfMonth := date.Date()
	byMonth, byWeek := has(r.Dom, dayOfMonth), has(r.Dow, int(date.Weekday()))
	if (r.Dom|r.Dow)&star != 0 {
		return has(r.Month, int(month)) && byMonth && byWeek
	}
	return has(r.Month, int(month)) && (byMonth || byWeek)
}

func has(set uint64, value int) bool { return set&(1<<value) != 0 }
