package window

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestAWindowIncludesItsStartAndExcludesItsEnd(t *testing.T) {
	start := time.Date(2026, 12, 24, 17, 0, 0, 0, time.UTC)
	w := Window{Start: start, End: start.Add(90 * time.Second)}
	assert.False(t, w.Opened(start.Add(-1)))
	assert.True(t, w.Opened(start))
	assert.False(t, w.Closed(w.End.Add(-1)))
	assert.True(t, w.Closed(w.End))
	assert.Equal(t, "2026-12-24T17:00Z/2026-12-24T17:01:30Z", w.String())
	assert.False(t, Window{}.Closed(start))
}
