// Package conflict says how Telark retries a write that lost a race with another write.
package conflict

import (
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"
)

// Backoff allows 30 tries over about 20 seconds. client-go's default allows five, which is too few
// for an object that many clients write at once. The jitter keeps them from colliding again.
var Backoff = wait.Backoff{Duration: 2 * time.Millisecond, Factor: 1.3, Jitter: 1, Steps: 30}

// LostRace reports whether another write got to the object first, by changing it or by creating it.
func LostRace(err error) bool { return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) }
