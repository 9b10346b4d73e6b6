// Package forecast predicts whether the plans forbid a user's writes at a given time.
// It evaluates the same CEL as kube-apiserver, and makes no requests to the cluster.
package forecast

import (
	"context"
	"slices"
	"time"

	"k8s.io/apiserver/pkg/authentication/user"

	"github.com/telark/apiserver/internal/freeze/exception"
	"github.com/telark/apiserver/internal/freeze/policy"
	"github.com/telark/apiserver/internal/freeze/scope"
	"github.com/telark/apiserver/internal/freeze/window"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// Cluster is Telark's objects, as they were read at one moment.
type Cluster struct {
	ReadAt       time.Time
	Config       *v1alpha1.TelarkConfig
	Plans        []v1alpha1.ProtectionPlan
	Applications []v1alpha1.Application
}

// Forecast predicts the verdicts for one user. It is not safe for concurrent use.
type Forecast struct {
	now      time.Time
	user     user.Info
	compiler *policy.Compiler
	freezes  []*freeze
	// open caches the results of openAt, because callers check many writes at the same time.
	open map[time.Time][]opening
}

// New returns the forecast for a user.
func New(cluster Cluster, who user.Info) *Forecast {
	f := &Forecast{now: cluster.ReadAt, user: who, compiler: policy.NewCompiler(policy.Published(cluster.Config)), open: map[time.Time][]opening{}}
	var applications scope.Resolved
	for _, app := range cluster.Applications {
		applications.Add(app.Name, &app)
	}
	for i := range cluster.Plans {
		f.freezes = append(f.freezes, f.freezesOf(&cluster.Plans[i], applications)...)
	}
	return f
}

// Effect is what an objection does to a write.
type Effect string

// The effects. Pending means that a spec which is not approved yet would refuse the write.
const (
	Refused  Effect = "refused"
	Excepted Effect = "excepted"
	Audited  Effect = "audited"
	Pending  Effect = "pending"
)

// Objection is one rule that forbids a write.
type Objection struct {
	Plan   string              `json:"plan"`
	Rule   v1alpha1.TemplateID `json:"rule"`
	Effect Effect              `json:"effect"`
	// Until is when the plan's window closes, if it does.
	Until time.Time `json:"until,omitzero"`
	// Exception is the id of the exception that lets the write through.
	Exception string `json:"exception,omitempty"`
}

// Objections returns the rules that would forbid a write at the given time.
func (f *Forecast) Objections(ctx context.Context, write Write, at time.Time) ([]Objection, error) {
	var all []Objection
	attributes := write.attributes(f.user)
	for _, o := range f.openAt(at) {
		rules, err := o.brokenBy(ctx, attributes)
		if err != nil {
			return nil, err
		}
		for _, rule := range rules {
			all = append(all, Objection{Plan: o.Name, Rule: rule, Effect: o.effect, Until: o.window.End.UTC(), Exception: o.exception})
		}
	}
	return all, nil
}

// An opening is a freeze at a time when its window is open.
type opening struct {
	*ruleset
	window    window.Window
	effect    Effect
	exception string
}

func (f *Forecast) openAt(at time.Time) []opening {
	open, known := f.open[at]
	if known {
		return open
	}
	for _, z := range f.freezes {
		o := opening{ruleset: z.laterWindow, window: z.schedule.At(at), effect: Refused}
		if !o.window.Opened(at) || o.window.Closed(at) {
			continue
		}
		if !at.After(f.now) {
			o.ruleset = z.present
		} else if o.window.Opened(f.now) {
			o.ruleset = z.laterInWindow
		}
		held := slices.IndexFunc(z.plan.Status.Exceptions, func(e v1alpha1.Exception) bool { return exception.Live(e, at) && exception.HeldBy(e, f.user) })
		switch audits := o.Spec.Mode == v1alpha1.ModeAudit; {
		case z.waits && (audits || held >= 0):
			continue
		case z.waits:
			o.effect = Pending
		case held >= 0:
			o.effect, o.exception = Excepted, z.plan.Status.Exceptions[held].ID
		case audits:
			o.effect = Audited
		}
		open = append(open, o)
	}
	f.open[at] = open
	return open
}
