package limit

import (
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

func TestOneUsersStalledRequestsLeaveRoomForOthers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, stalled, results := newPool("reads", 4, 2), make(chan struct{}), make(chan error, 5)
		var running atomic.Int32
		for range cap(results) {
			go func() {
				results <- p.run(t.Context(), "mallory", func() {
					running.Add(1)
					<-stalled
				})
			}()
		}
		synctest.Wait()
		assert.EqualValues(t, 2, running.Load())
		assert.Len(t, results, 2, "two find the queue full, and one waits")
		assert.NoError(t, p.run(t.Context(), "alice", func() {}))

		for range 3 {
			assert.True(t, apierrors.IsTooManyRequests(<-results))
		}
		close(stalled)
		synctest.Wait()
		assert.Empty(t, p.users)
	})
}
