//go:build cluster

package cluster

import (
	"flag"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// dirVariable is set only inside the namespaces. It names the directory for the logs.
const dirVariable = "TELARK_CLUSTER_DIR"

// kubeletSettings are the values that a kubelet writes below /proc/sys, unless it reads them there.
var kubeletSettings = map[string]string{"kernel/panic": "10", "kernel/panic_on_oops": "1", "vm/overcommit_memory": "1"}

// isolated runs a test in network, mount and pid namespaces of its own. No link leaves them, and their
// processes, mounts and firewall rules end with them.
func isolated(t *testing.T, test func(dir string)) {
	dir := os.Getenv(dirVariable)
	if dir == "" {
		runAgainInNamespaces(t)
		return
	}
	links, err := net.Interfaces()
	require.NoError(t, err)
	require.True(t, os.Getppid() == 1 && len(links) == 1, "only the test itself may set %s", dirVariable)
	hideMachineState(t)
	protectKernelSettings(t)
	test(dir)
}

func runAgainInNamespaces(t *testing.T) {
	require.NotEmpty(t, version, "run this test with make test-cluster")
	dir, err := os.MkdirTemp("", "telark-cluster-")
	require.NoError(t, err)
	settings, cgroups := kernelSettings(t), containerCgroups()
	interrupted, stop := signal.NotifyContext(t.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	// The shell stays as the first process, which must reap the containers' orphans.
	cmd := exec.CommandContext(interrupted, "unshare", "--net", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc",
		"bash", "-c", `"$@"; exit`, "bash", os.Args[0], "-test.v", "-test.run", onlyThis(t))
	cmd.Env = append(os.Environ(), dirVariable+"="+dir)
	cmd.Stdout, cmd.Stderr = t.Output(), t.Output()
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	passed := assert.NoError(t, cmd.Run(), "the logs are in %s", dir)

	removeCgroupsExcept(t, cgroups)
	assert.Equal(t, settings, kernelSettings(t), "the machine's kernel settings")
	if passed {
		assert.NoError(t, os.RemoveAll(dir))
	}
}

// onlyThis narrows the pattern of -run to one test, and keeps the part that chooses its subtests.
func onlyThis(t *testing.T) string {
	_, subtests, _ := strings.Cut(flag.Lookup("test.run").Value.String(), "/")
	return "^" + t.Name() + "$/" + subtests
}

func hideMachineState(t *testing.T) {
	for _, dir := range []string{"/run", "/var/lib", "/var/log"} {
		run(t, exec.Command("mount", "-t", "tmpfs", "tmpfs", dir))
	}
	// The kubelet needs shared mounts. unshare has made them private first, so none reaches the machine.
	run(t, exec.Command("mount", "--make-rshared", "/"))
}

func protectKernelSettings(t *testing.T) {
	for _, dir := range []string{"/proc/sys/kernel", "/proc/sys/vm"} {
		run(t, exec.Command("mount", "--bind", "--read-only", dir, dir))
	}
	for setting, value := range kubeletSettings {
		file := filepath.Join("/run/settings", setting)
		write(t, file, value+"\n")
		run(t, exec.Command("mount", "--bind", file, filepath.Join("/proc/sys", setting)))
	}
}

func kernelSettings(t *testing.T) map[string]string {
	values := map[string]string{}
	for setting := range kubeletSettings {
		values[setting] = read(t, filepath.Join("/proc/sys", setting))
	}
	return values
}

// containerCgroups lists containerd's cgroups, of either version. Each comes before its parent.
func containerCgroups() (dirs []string) {
	for _, pattern := range []string{"k8s.io/*/cgroup.procs", "*/k8s.io/*/cgroup.procs", "k8s.io/cgroup.procs", "*/k8s.io/cgroup.procs"} {
		files, _ := filepath.Glob("/sys/fs/cgroup/" + pattern) // Only a malformed pattern is an error.
		for _, file := range files {
			dirs = append(dirs, filepath.Dir(file))
		}
	}
	return dirs
}

// removeCgroupsExcept removes the containers' cgroups, which outlive the namespaces.
// The kernel refuses until the last process of a cgroup has ended.
func removeCgroupsExcept(t *testing.T, kept []string) {
	eventually(t, func(c *assert.CollectT) {
		for _, dir := range containerCgroups() {
			if !slices.Contains(kept, dir) {
				assert.NoError(c, os.RemoveAll(dir))
			}
		}
	})
}
