package sandbox

import (
	"context"
	"os"
	"os/exec"
)

// Command returns a command for a tool, such as kubectl or helm, that talks to this sandbox and
// keeps its caches there.
func (s *Sandbox) Command(ctx context.Context, tool string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, s.tools[tool], args...)
	cmd.Env = append(os.Environ(), "KUBECONFIG="+s.Kubeconfig, "KUBECACHEDIR="+s.state("kubectl-cache"), "KUBERC=off",
		"GOGC=off", "GOMEMLIMIT=512MiB", "GOMAXPROCS=1") // They end too soon to gain from threads or from collecting garbage.
	return cmd
}
