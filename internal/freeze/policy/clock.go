package policy

import (
	"fmt"
	"slices"
	"strings"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/internal/freeze/exception"
	"github.com/telark/apiserver/internal/freeze/window"
)

// CEL has no clock. A clocked policy takes the Leases that each kube-apiserver renews every ten seconds as its
// parameters, and reads the time from them. It is evaluated for each Lease, and any refusal wins. So a Lease that has
// stopped can keep a freeze from ending, but can neither lift it nor keep it from starting.

// ClockNow is the CEL with which a clocked policy reads the time.
const ClockNow = `timestamp(dyn(params).?spec.?renewTime.orValue("1970-01-01T00:00:00Z"))`

var clockKind = admissionv1.ParamKind{APIVersion: coordinationv1.SchemeGroupVersion.String(), Kind: "Lease"}

// ClockLabels returns the labels of those Leases.
func ClockLabels() map[string]string {
	return map[string]string{"apiserver.kubernetes.io/identity": "kube-apiserver"}
}

func clockLeases(ifMissing admissionv1.ParameterNotFoundActionType) *admissionv1.ParamRef {
	return &admissionv1.ParamRef{
		Namespace:               metav1.NamespaceSystem,
		Selector:                &metav1.LabelSelector{MatchLabels: ClockLabels()},
		ParameterNotFoundAction: &ifMissing,
	}
}

func clockBefore(t time.Time) string { return ClockNow + " < timestamp(" + quote(inUTC(t)) + ")" }

func inUTC(t time.Time) string { return t.UTC().Format(time.RFC3339Nano) }

// horizon returns the time up to which the policies rendered at a moment know the plan's windows: seven to eight hours
// ahead. It moves once an hour, but not on the hour, when most windows open.
func horizon(at time.Time) time.Time {
	const lookAhead, offset = 8 * time.Hour, 23 * time.Minute
	return at.Add(-offset).Truncate(time.Hour).Add(offset + lookAhead)
}

// NeedsClock reports whether a window opens or closes before the horizon, or an exception is to expire in one.
func NeedsClock(plan Plan, at time.Time) bool {
	windows, _ := plan.windowsAhead(at) // A schedule that cannot be parsed is not rendered at all.
	if len(windows) == 0 {
		return false
	}
	return !windows[0].Opened(at) || windows[0].Closed(horizon(at)) || !exception.NextExpiry(plan.Exceptions, at).IsZero()
}

func (plan Plan) schedule() (window.Schedule, error) {
	schedule, err := window.Of(plan.Spec)
	return schedule.Without(plan.Ended), err
}

func (plan Plan) windowsAhead(at time.Time) ([]window.Window, error) {
	schedule, err := plan.schedule()
	if err != nil {
		return nil, err
	}
	return slices.Collect(schedule.Between(at, horizon(at))), nil
}

// A timetable lists the windows in which a clocked policy refuses.
type timetable []window.Window

// openWindows returns CEL for those of the windows that are open, each as its start, its end and the text for its end.
func (t timetable) openWindows() string {
	rows := make([]string, len(t))
	for i, w := range t {
		end := "9999-12-31T00:00:00Z"
		if !w.Permanent() {
			end = inUTC(w.End)
		}
		rows[i] = list([]string{inUTC(w.Start), end, untilWhen(w)})
	}
	return fmt.Sprintf("[%s].map(now, [%s].filter(w, timestamp(w[0]) <= now && now < timestamp(w[1])))[0]", ClockNow, strings.Join(rows, ",\n"))
}

// message returns CEL for a message that says when the open window ends. In text, untilMark stands for that.
func (t timetable) message(text string) string {
	before, after, _ := strings.Cut(text, untilMark)
	return fmt.Sprintf("%s + %s[?0][?2].orValue(%s) + %s", quote(before), t.openWindows(), quote(untilWhen(t[0])), quote(after))
}

// untilMark cannot come from a plan, because a message has no control characters.
const untilMark = "\x00"
