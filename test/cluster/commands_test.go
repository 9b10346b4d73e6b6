//go:build cluster

package cluster

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// patience is long, because two nodes and a control plane may share a busy machine.
const patience = 5 * time.Minute

func eventually(t *testing.T, check func(*assert.CollectT)) {
	t.Helper()
	require.EventuallyWithT(t, check, patience, 500*time.Millisecond)
}

// run returns what a command printed, and requires that it succeeds.
func run(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s\n%s", cmd, out)
	return strings.TrimSpace(string(out))
}

// refused returns what a command printed, and requires that it fails.
func refused(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	out, err := cmd.CombinedOutput()
	require.Error(t, err, "%s\n%s", cmd, out)
	return string(out)
}

// command returns a line of kubectl, kubectl-telark or helm, to run in the checkout as the cluster's admin.
func (c *cluster) command(line string) *exec.Cmd {
	words := strings.Fields(line)
	cmd := c.Command(c.ctx, words[0], words[1:]...)
	cmd.Dir = c.Root
	return cmd
}

func (c *cluster) run(t *testing.T, line string) string {
	t.Helper()
	return run(t, c.command(line))
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return strings.TrimSpace(string(content))
}

func write(t *testing.T, path, content string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o750))
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
}
