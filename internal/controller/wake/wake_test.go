package wake

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestAPolicyThatLingersIsProbedLessAndLessOften(t *testing.T) {
	pace, probes := newProbePace(), 0
	for waited := time.Duration(0); waited < time.Hour; probes++ {
		gap := pace.When("lingering")
		if waited < 2*time.Second {
			assert.Equal(t, probeInterval, gap)
		}
		assert.LessOrEqual(t, gap, time.Minute)
		waited += gap
	}
	assert.Less(t, probes, 80)
	assert.Equal(t, probeInterval, pace.When("another"))
}
