package change

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

func encodedSize(t *testing.T, log []v1alpha1.ChangeLogEntry) int {
	encoded, err := json.Marshal(log)
	require.NoError(t, err)
	return len(encoded)
}

func entryIn(namespace string, changes int) v1alpha1.ChangeLogEntry {
	text := string(slices.Repeat([]byte("x"), maxText))
	return v1alpha1.ChangeLogEntry{Namespace: namespace, Changes: slices.Repeat([]v1alpha1.FieldChange{{Field: text, Description: text}}, changes)}
}

func TestBusyInstallationsNeverPushOutAQuietOnesEntries(t *testing.T) {
	for seed := range uint64(3) {
		random := rand.New(rand.NewPCG(seed, 0))
		var status v1alpha1.ApplicationStatus
		for range 10 {
			record(&status, entryIn("production", 2), start)
		}
		for range 100 {
			record(&status, entryIn(fmt.Sprint("staging-", random.IntN(int(seed)+1)), 1+random.IntN(maxChanges)), start)
		}
		log := status.History.ChangeLog
		assert.LessOrEqual(t, encodedSize(t, log), maxLogBytes+len("]"))
		assert.Equal(t, []int64{1, 10, 110}, []int64{log[0].Generation, log[9].Generation, log[len(log)-1].Generation}, "seed %d", seed)
	}
}

func TestTooManyInstallationsLoseTheOldestEntries(t *testing.T) {
	var status v1alpha1.ApplicationStatus
	for i := range 500 {
		Append(&status, entryIn(fmt.Sprint("tenant-", i), 1), start)
	}
	Trim(&status)
	log := status.History.ChangeLog
	assert.InDelta(t, maxLogBytes, encodedSize(t, log), 1000)
	assert.EqualValues(t, 501-len(log), log[0].Generation)
}
