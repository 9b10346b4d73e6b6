package observer

import (
	"context"
	"errors"

	"golang.org/x/sync/errgroup"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

// A pipeline runs the webhook server, the evaluations that it starts, and the writers that store their results.
// It stops them in that order, so that a shutdown loses no record. As separate runnables they would stop in the
// opposite order, because controller-runtime stops HTTP servers last.
type pipeline struct {
	server      manager.Runnable
	evaluations *evaluations
	writers     []manager.Runnable
}

// NeedLeaderElection is false, because every replica serves the webhook.
func (pipeline) NeedLeaderElection() bool { return false }

func (p pipeline) Start(ctx context.Context) error {
	writing, stopWriting := context.WithCancel(context.WithoutCancel(ctx))
	var writers errgroup.Group
	for _, writer := range p.writers {
		writers.Go(func() error { return writer.Start(writing) })
	}
	err := p.server.Start(ctx)
	p.evaluations.wait()
	stopWriting()
	return errors.Join(err, writers.Wait())
}
