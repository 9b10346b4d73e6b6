// Package sandboxtest runs "make sandbox" for tests of the docs, as a reader would.
package sandboxtest

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/wait"
)

// RunUntilCleanup runs the command in the checkout at root, and returns when the sandbox in dir is ready.
// When the test ends, it stops the sandbox as Ctrl-C does.
func RunUntilCleanup(t *testing.T, root, command, dir string) {
	t.Helper()
	words, kubeconfig := strings.Fields(command), filepath.Join(dir, "kubeconfig")
	var output bytes.Buffer
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = root, &output, &output, &syscall.SysProcAttr{Setpgid: true}
	require.NoError(t, cmd.Start())
	running, ended := context.WithCancel(context.Background())
	go func() {
		_ = cmd.Wait() // make reports the signal as an error.
		ended()
	}()
	t.Cleanup(func() {
		assert.NoError(t, syscall.Kill(-cmd.Process.Pid, syscall.SIGINT))
		<-running.Done()
		assert.NoFileExists(t, kubeconfig)
	})
	if err := wait.PollUntilContextCancel(running, 200*time.Millisecond, true, func(context.Context) (bool, error) {
		_, err := os.Stat(kubeconfig)
		return err == nil, nil
	}); err != nil {
		t.Fatalf("%s ended:\n%s", command, &output)
	}
}
