package announce

import (
	"context"

	"github.com/fluxcd/pkg/runtime/events"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
)

// maxUnsent bounds memory while notification-controller is down.
const maxUnsent = 1000

type notice struct {
	about                     runtime.Object
	severity, reason, message string
}

// A forwarder posts Events to Flux's notification-controller in the background.
// A failed post is retried for many seconds, which must not block a reconciler.
type forwarder struct {
	poster events.Recorder
	unsent chan notice
}

func (f *forwarder) offer(n notice) {
	select {
	case f.unsent <- n:
	default:
		ctrl.Log.Info("An Event is not forwarded, since too many wait", "reason", n.reason)
	}
}

// Start returns as soon as ctx ends, even during a post, so that it does not delay the leader's shutdown.
func (f *forwarder) Start(ctx context.Context) error {
	go func() {
		for {
			select {
			case n := <-f.unsent:
				n.send(f.poster)
			case <-ctx.Done():
				return
			}
		}
	}()
	<-ctx.Done()
	return nil
}

func (n notice) send(to events.Recorder) {
	to.Eventf(n.about, nil, n.severity, n.reason, "Reconcile", "%s", n.message)
}
