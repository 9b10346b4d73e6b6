package report

import (
	"context"
	"errors"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/telark/apiserver/internal/platform/metrics"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

const batchInterval = 250 * time.Millisecond

// Recorder adds violations to reports, in batches and off the request path.
type Recorder struct {
	store Store
	due   chan struct{}

	mu sync.Mutex
	// pending has the unwritten violations of each plan and window, as a partial report.
	pending map[string]*v1beta1.PlanReport
}

// NewRecorder returns a recorder that writes once it is started.
func NewRecorder(store Store) *Recorder {
	return &Recorder{store: store, due: make(chan struct{}, 1), pending: map[string]*v1beta1.PlanReport{}}
}

// Record notes that a write is being tried now.
func (r *Recorder) Record(plan *v1alpha1.ProtectionPlan, attempt v1beta1.Attempt) {
	metrics.Violations.WithLabelValues(plan.Name, string(attempt.Rule), string(attempt.Outcome)).Inc()
	now, batch := metav1.Now(), For(plan)
	attempt.Count, attempt.FirstAt, attempt.LastAt = 1, now, now
	batch.Violations = []v1beta1.Attempt{bounded(attempt)}
	r.enqueue(batch)
}

func (r *Recorder) enqueue(batch *v1beta1.PlanReport) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if key := batch.Name + "/" + batch.Window.ID; r.pending[key] == nil {
		r.pending[key] = batch
	} else {
		AddViolations(r.pending[key], batch)
	}
	select {
	case r.due <- struct{}{}:
	default:
	}
}

// Start writes batches until ctx ends, and then what is left.
func (r *Recorder) Start(ctx context.Context) error {
	for ctx.Err() == nil {
		select {
		case <-r.due:
		case <-ctx.Done():
		}
		r.flush(ctx)
		select {
		case <-time.After(batchInterval):
		case <-ctx.Done():
		}
	}
	r.flush(ctx)
	return nil
}

func (r *Recorder) flush(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	r.mu.Lock()
	batches := r.pending
	r.pending = map[string]*v1beta1.PlanReport{}
	r.mu.Unlock()
	for _, batch := range batches {
		err := r.store.Update(ctx, EntryOf(batch), func(report *v1beta1.PlanReport) { AddViolations(report, batch) })
		if err == nil {
			continue
		}
		log.FromContext(ctx).Error(err, "Cannot record violations", "plan", batch.Name)
		if !errors.Is(err, ErrDamaged) {
			r.enqueue(batch)
		}
	}
}
