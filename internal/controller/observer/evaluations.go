package observer

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"

	"golang.org/x/sync/errgroup"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

const maxEvaluations = 64

// evaluations runs the plans' evaluation of each write in the background. The webhook's response does not depend on it.
type evaluations struct {
	limit   sync.Once
	running errgroup.Group
}

// runBounded starts an evaluation. When 64 are running, the next runs inside its request, so that none is dropped.
// A panic is logged, and costs only that write's record.
func (e *evaluations) runBounded(ctx context.Context, evaluate func()) {
	e.limit.Do(func() { e.running.SetLimit(maxEvaluations) })
	guarded := func() error {
		defer func() {
			if cause := recover(); cause != nil {
				log.FromContext(ctx).Error(fmt.Errorf("panic: %v", cause), "Cannot evaluate a write", "stack", string(debug.Stack()))
			}
		}()
		evaluate()
		return nil
	}
	if !e.running.TryGo(guarded) {
		_ = guarded()
	}
}

// wait returns when every evaluation has ended.
func (e *evaluations) wait() { _ = e.running.Wait() }
