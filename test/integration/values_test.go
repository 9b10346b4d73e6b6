package integration

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"
)

// withValues runs Telark with more chart values until the test, which must run alone, ends.
func withValues(t *testing.T, values string) {
	t.Helper()
	t.Cleanup(func() { require.NoError(t, box.Upgrade(context.Background(), box.Values)) })
	changeValues(t, values)
}

// changeValues is for a test that has called withValues.
func changeValues(t *testing.T, values string) {
	t.Helper()
	require.NoError(t, box.Upgrade(t.Context(), tempFile(t, read(t, box.Values)+values)))
}
