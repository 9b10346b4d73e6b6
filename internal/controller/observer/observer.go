// Package observer is the mutating webhook that records the author of each write, and each write that a plan
// forbids. It never denies a request, and it adds no change to a write that changes nothing.
package observer

import (
	"context"
	"errors"
	"sync"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/client-go/metadata"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/telark/apiserver/internal/evidence/report"
	"github.com/telark/apiserver/internal/freeze/enforcement"
	"github.com/telark/apiserver/internal/freeze/verdict"
	"github.com/telark/apiserver/internal/history/authorlog"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// Observer handles admission requests.
type Observer struct {
	Parser     inventory.Parser
	Judge      *verdict.Judge
	Ledger     *authorlog.Writer
	Violations *report.Recorder
	Policies   *enforcement.Installer
	Mapper     meta.RESTMapper
	// Live reads past the cache.
	Live client.Reader
	// Hidden returns the namespaces that Telark leaves alone.
	Hidden func(context.Context) ([]string, error)

	objects     metadata.Interface
	evaluations evaluations
	retries     retries
}

var _ admission.Handler = (*Observer)(nil)

// deploymentController only keeps books. A match condition for it would cost every write of a Deployment more than its few calls do.
const deploymentController = "system:serviceaccount:kube-system:deployment-controller"

// planPatience leaves time for the check of exceptions, within the webhook's timeout of two seconds.
const planPatience = 750 * time.Millisecond

// Handle allows every request, whatever goes wrong.
func (o *Observer) Handle(ctx context.Context, request admission.Request) admission.Response {
	if request.Resource.Group == coordinationv1.GroupName {
		return confirmHeartbeat(request)
	}
	if request.UserInfo.Username == deploymentController {
		return admission.Allowed("")
	}
	ctx, at := context.WithoutCancel(ctx), time.Now().UTC()
	observe := sync.OnceValue(func() observation { return o.observe(ctx, &request.AdmissionRequest, at) })
	patches, known := o.answerEarly(ctx, &request.AdmissionRequest, at)
	if !known {
		patches = observe().patches
	}
	if ptr.Deref(request.DryRun, false) { // A dry-run changes nothing, and is not a violation.
		return admission.Patched("", patches...)
	}
	plans, plansErr := o.activePlans(ctx, request.Namespace)
	idle := o.idleExceptions(ctx, plans, &request.AdmissionRequest)
	o.evaluate(ctx, request, func() {
		if record := observe().record; record != nil && len(plans) > 0 {
			stop := noticeDelay(ctx, record, o.Ledger.Append)
			defer stop()
		}
		j, judgeErr := o.judge(ctx, plans, &request.AdmissionRequest, at)
		discount(j.verdicts, idle())
		if err := errors.Join(observe().err, plansErr, judgeErr, o.record(observe().record, j.verdicts), o.recordViolations(ctx, plans, j)); err != nil {
			log.FromContext(ctx).Error(err, "A write goes unrecorded")
		}
	})
	return admission.Patched("", patches...)
}

// activePlans runs during the request. A later answer could name a plan that took effect after the write.
func (o *Observer) activePlans(ctx context.Context, namespace string) ([]v1alpha1.ProtectionPlan, error) {
	ctx, cancel := context.WithTimeout(ctx, planPatience)
	defer cancel()
	return o.Judge.ActiveNow(ctx, namespace, o.Live)
}

func (o *Observer) evaluate(ctx context.Context, request admission.Request, evaluation func()) {
	if len(request.Object.Raw)+len(request.OldObject.Raw) > largeReview {
		// The request's share of memory must last until the evaluation has ended.
		evaluation()
	} else {
		o.evaluations.runBounded(ctx, evaluation)
	}
}

func (o *Observer) record(record *authorlog.Record, verdicts []verdict.Verdict) error {
	if record == nil {
		return nil
	}
	record.Plans, record.Passes = verdict.Names(verdicts), verdict.Passes(verdicts)
	record.Refused = refused(verdicts)
	if !o.Ledger.Append(*record) {
		return errors.New("the ledger's queue is full")
	}
	return nil
}
