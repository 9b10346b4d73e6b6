package integration

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/creack/pty"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// question is a run of the plugin on a terminal, which waits for an answer.
type question struct {
	t     *testing.T
	cmd   *exec.Cmd
	tty   *os.File
	shown string
}

func (p plugin) asks(line string) question {
	p.t.Helper()
	q := question{t: p.t, cmd: p.command(line)}
	inherited := slices.DeleteFunc(q.cmd.Env, func(variable string) bool { return strings.HasPrefix(variable, "NO_COLOR=") })
	q.cmd.Env = slices.Concat(inherited, []string{"TERM=xterm"}, p.env)
	var err error
	q.tty, err = pty.Start(q.cmd)
	require.NoError(p.t, err)
	p.t.Cleanup(func() { assert.NoError(p.t, q.tty.Close()) })
	for screen := bufio.NewReader(q.tty); !strings.HasSuffix(q.shown, "[y/N]"); {
		more, err := screen.ReadString(']')
		q.shown += more
		require.NoError(p.t, err, q.shown)
	}
	return q
}

func (q question) answer(text string, code int, saying string) {
	q.t.Helper()
	_, err := q.tty.WriteString(text + "\n")
	require.NoError(q.t, err)
	rest, _ := io.ReadAll(q.tty) // A terminal ends with an error.
	_ = q.cmd.Wait()
	assert.Equal(q.t, code, q.cmd.ProcessState.ExitCode(), "%s", rest)
	assert.Contains(q.t, string(rest), saying)
}

func TestOnATerminalThePluginAsksAndApprovesOnlyWhatItShowed(t *testing.T) {
	t.Parallel()
	p, bob := createPlan(t, inProduction(planSpec(newNamespace(t), v1alpha1.BlockCreate))), telark(t, approver)

	q := bob.withEnv("NO_COLOR=1").asks("approve " + p.name)
	assert.NotContains(t, q.shown, "\x1b")
	q.answer("", 1, "declined")

	q = bob.asks("approve " + p.name)
	assert.Contains(t, q.shown, "\x1b[32m+ mode: enforce\x1b[0m")
	kubectl(t, home).as(author).do(p.edit(`{"mode":"audit"}`))
	q.answer("y", 1, "not the one that was reviewed")
	assert.Nil(t, p.stored().Status.Approval.ApprovedSpec)

	bob.asks("approve --wait=false "+p.name).answer("yes", 0, "Approved")
	assert.Equal(t, approver, p.stored().Status.Approval.ApprovedBy)
}

// assertCompletes asks kubectl, as a shell would, what completes the last of the plugin's arguments.
func assertCompletes(t *testing.T, want string, words ...string) {
	t.Helper()
	dir := t.TempDir()
	for _, name := range []string{"kubectl-telark", "kubectl_complete-telark"} {
		require.NoError(t, os.Symlink(box.Tool("kubectl-telark"), filepath.Join(dir, name)))
	}
	cmd := box.Command(t.Context(), "kubectl", append([]string{"__complete", "telark"}, words...)...)
	cmd.Env = append(cmd.Env, "PATH="+dir)
	out, err := cmd.Output()
	require.NoError(t, err)
	assert.Equal(t, want+"\n:4\n", string(out))
}
