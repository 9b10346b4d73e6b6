// Package sandbox runs a real Kubernetes control plane on loopback, with Telark installed from its
// charts. No container runs: Telark's programs are local processes with the charts' arguments and
// service accounts, and a simulated node marks pods ready.
package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/telark/apiserver/internal/platform/certs"
)

// Namespace is the release namespace.
const Namespace = "telark"

// Options configures a sandbox.
type Options struct {
	// Dir receives the kubeconfig, bin/ with kubectl and the plugin, the logs and the state.
	Dir string
	// Values is an optional file of values for the telark chart.
	Values string
	// Release is an optional directory with the source of a release, to build and install in place of the checkout.
	Release string
	// WithoutTypeChecks turns off the controller that type-checks admission policies. It only writes warnings into
	// their status, and makes the control plane compile each policy several more times.
	WithoutTypeChecks bool
	// Bare leaves Telark out.
	Bare bool
	// Address is where kube-apiserver listens for real nodes, which the caller runs in place of the simulated one.
	// It must be in a network namespace of the caller's own. By default kube-apiserver listens on loopback.
	Address string
	// Progress receives a line for each step.
	Progress io.Writer
}

// Sandbox is a running control plane.
type Sandbox struct {
	Options
	// Config and Kubeconfig are a cluster admin's.
	Config     *rest.Config
	Kubeconfig string
	// Root is the checkout that the charts and programs come from.
	Root string

	Etcd, KubeAPIServer, ControllerManager, APIServer, Controllers *Process
	// Capabilities and Console run only while the chart has their Deployments.
	Capabilities, Console *Process
	// Kyverno is nil before StartKyverno.
	Kyverno *Process

	tools     map[string]string
	ports     ports
	authority certs.Pair
	kube      kubernetes.Interface
	hasCRDs   bool
	cleanups  []func()
}

// Start returns once everything is ready, and only then writes the kubeconfig.
func Start(ctx context.Context, options Options) (_ *Sandbox, err error) {
	if options.Dir, err = filepath.Abs(options.Dir); err != nil {
		return nil, err
	}
	s := &Sandbox{Options: options, Kubeconfig: filepath.Join(options.Dir, "kubeconfig")}
	for _, step := range []struct {
		doing string
		do    func(context.Context) error
		skip  bool
	}{
		{"Preparing " + s.Dir, s.prepareDir, false},
		{"Getting the tools, and building Telark", s.findTools, false},
		{"Starting etcd and kube-apiserver", s.startControlPlane, false},
		{"Installing the charts", func(ctx context.Context) error { return s.Install(ctx, s.Values) }, s.Bare},
		{"Starting Telark", s.startTelark, s.Bare},
		// Last, so that the garbage collector's first discovery finds Telark's API.
		{"Starting kube-controller-manager", s.startControllerManager, false},
		{"Starting the simulated node", s.startNode, s.Address != ""},
		{"Writing the kubeconfig", s.publish, false},
	} {
		if step.skip {
			continue
		}
		_, _ = fmt.Fprintln(s.Progress, step.doing)
		if err := step.do(ctx); err != nil {
			s.Close()
			return nil, fmt.Errorf("%s: %w", step.doing, err)
		}
	}
	return s, nil
}

// Close stops every process, and leaves the logs.
func (s *Sandbox) Close() {
	for _, cleanup := range slices.Backward(s.cleanups) {
		cleanup()
	}
}

// Tool returns the path of kubectl, helm or one of Telark's programs.
func (s *Sandbox) Tool(name string) string { return s.tools[name] }

func (s *Sandbox) state(name string) string { return filepath.Join(s.Dir, ".sandbox-state", name) }

func (s *Sandbox) prepareDir(context.Context) error {
	for _, dir := range []string{"bin", "logs"} {
		if err := os.MkdirAll(filepath.Join(s.Dir, dir), 0o750); err != nil {
			return err
		}
	}
	lock, err := os.Open(s.Dir)
	if err != nil {
		return err
	}
	s.cleanups = append(s.cleanups, func() { _ = lock.Close() })
	if syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) != nil {
		return errors.New("another sandbox is running there")
	}
	// A kubeconfig without a sandbox's state beside it may be for a real cluster. Do not overwrite it.
	if exists(s.Kubeconfig) && !exists(s.state("")) {
		return errors.New("it holds a kubeconfig that no sandbox wrote; choose another directory")
	}
	forget := func() { _, _ = os.Remove(s.Kubeconfig), os.RemoveAll(s.state("")) }
	forget()
	s.cleanups = append(s.cleanups, forget)
	return os.Mkdir(s.state(""), 0o700)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func (s *Sandbox) publish(context.Context) error {
	for _, tool := range []string{"kubectl", "kubectl-telark"} {
		if link := filepath.Join(s.Dir, "bin", tool); s.tools[tool] != link {
			_ = os.Remove(link)
			if err := os.Symlink(s.tools[tool], link); err != nil {
				return err
			}
		}
	}
	staged, err := s.writeKubeconfig("admin", s.Config)
	if err != nil {
		return err
	}
	return os.Rename(staged, s.Kubeconfig)
}

// await polls until check passes, and gives up at once if one of the processes has died.
func await(ctx context.Context, what string, check func(context.Context) error, processes ...*Process) error {
	var last error
	err := wait.PollUntilContextTimeout(ctx, 50*time.Millisecond, 2*time.Minute, true, func(ctx context.Context) (bool, error) {
		for _, process := range processes {
			if err := process.crashed(); err != nil {
				return false, err
			}
		}
		last = check(ctx)
		return last == nil, nil
	})
	if err != nil {
		return fmt.Errorf("waiting for %s: %w", what, errors.Join(err, last))
	}
	return nil
}
