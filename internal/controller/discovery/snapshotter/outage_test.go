package snapshotter

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnlyOneApplicationAtATimeWaitsForAStoreThatIsDown(t *testing.T) {
	var o outage
	down := errors.New("down")
	waiting, err := o.begin(false)
	require.NoError(t, err)
	o.note(down)
	assert.ErrorIs(t, waiting.stillWorthwhile(), down)

	probe, err := o.begin(false)
	require.NoError(t, errors.Join(err, probe.stillWorthwhile()))
	rollback, err := o.begin(true)
	require.NoError(t, errors.Join(err, rollback.stillWorthwhile()))
	waiting.end()
	rollback.end()
	_, err = o.begin(false)
	assert.ErrorIs(t, err, down)

	probe.end()
	_, err = o.begin(false)
	assert.NoError(t, err)
}
