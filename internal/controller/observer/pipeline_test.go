package observer

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

func TestAPanicCostsOnlyItsOwnEvaluation(t *testing.T) {
	var (
		e    evaluations
		done atomic.Int32
	)
	for range 3 * maxEvaluations {
		e.runBounded(t.Context(), func() { panic("a bug") })
		e.runBounded(t.Context(), func() { done.Add(1) })
	}
	e.wait()
	assert.EqualValues(t, 3*maxEvaluations, done.Load())
}

func TestAnEvaluationOverTheLimitRunsInsideItsRequest(t *testing.T) {
	var e evaluations
	release, ran := make(chan struct{}), false
	for range maxEvaluations {
		e.runBounded(t.Context(), func() { <-release })
	}
	e.runBounded(t.Context(), func() { ran = true })
	assert.True(t, ran)
	close(release)
	e.wait()
}

func TestAShutdownStopsTheServerThenTheEvaluationsThenTheWriters(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var e evaluations
		ended, release := make(chan string, 3), make(chan struct{})
		server := manager.RunnableFunc(func(ctx context.Context) error {
			<-ctx.Done()
			e.runBounded(ctx, func() { // The last request.
				<-release
				ended <- "evaluation"
			})
			ended <- "server"
			return nil
		})
		writer := manager.RunnableFunc(func(ctx context.Context) error {
			<-ctx.Done()
			ended <- "writer"
			return nil
		})
		ctx, shutDown := context.WithCancel(t.Context())
		go func() {
			assert.NoError(t, pipeline{server, &e, []manager.Runnable{writer}}.Start(ctx))
		}()
		shutDown()
		synctest.Wait()
		close(release)
		assert.Equal(t, []string{"server", "evaluation", "writer"}, []string{<-ended, <-ended, <-ended})
	})
}
