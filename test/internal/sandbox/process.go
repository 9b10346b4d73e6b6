package sandbox

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
)

// Process is a program of the sandbox. It can be stopped and started again.
type Process struct {
	// Log is the file that takes its output.
	Log string
	// MemoryLimit is that of its container, in bytes. Only Go's garbage collector is held to it here.
	MemoryLimit int64

	path      string
	args, env []string
	ready     func(context.Context) error
	get       func(ctx context.Context, path string) ([]byte, error)
	cmd       *exec.Cmd
	ended     chan struct{}
}

func (s *Sandbox) newProcess(tool string, ready func(context.Context) error, args ...string) *Process {
	p := &Process{Log: filepath.Join(s.Dir, "logs", tool+".log"), path: s.tools[tool], args: args, ready: ready}
	_ = os.Remove(p.Log) // That of an earlier sandbox.
	s.cleanups = append(s.cleanups, p.Kill)
	return p
}

// Guest is another product's program, to run beside Telark.
type Guest struct {
	Name, Path string
	Args, Env  []string
	// User is whom it acts as, with all rights. Its kubeconfig is in KUBECONFIG.
	User string
	// Port is one that it listens on once it is ready.
	Port string
}

// Run starts a guest, which ends with the sandbox at the latest.
func (s *Sandbox) Run(ctx context.Context, guest Guest) (*Process, error) {
	config, err := s.userConfig(guest.User, "system:masters")
	if err != nil {
		return nil, err
	}
	kubeconfig, err := s.writeKubeconfig(guest.Name, config)
	if err != nil {
		return nil, err
	}
	p := s.newProcess(guest.Name, func(context.Context) error {
		connection, err := net.Dial("tcp", local(guest.Port))
		if err != nil {
			return err
		}
		return connection.Close()
	}, guest.Args...)
	p.path, p.env = guest.Path, append(guest.Env, "KUBECONFIG="+kubeconfig)
	return p, p.Start(ctx)
}

// Launch starts any program, and waits until it is ready. It ends with the sandbox, and its log has the given name.
func (s *Sandbox) Launch(ctx context.Context, name string, ready func(context.Context) error, path string, args ...string) error {
	p := s.newProcess(name, ready, args...)
	p.path = path
	return p.Start(ctx)
}

// Start runs the program, unless it is running, and waits until it is ready.
func (p *Process) Start(ctx context.Context) error {
	if p.cmd == nil {
		if err := p.launch(); err != nil {
			return err
		}
	}
	return await(ctx, filepath.Base(p.Log), p.ready, p)
}

// Restart stops the program, and starts it with more arguments, which it keeps until an Upgrade.
func (p *Process) Restart(ctx context.Context, args ...string) error {
	p.Stop()
	p.args = append(p.args, args...)
	return p.Start(ctx)
}

// Revive is Start, also for a program that has ended by itself.
func (p *Process) Revive(ctx context.Context) error {
	if p.cmd != nil && p.crashed() != nil {
		p.cmd = nil
	}
	return p.Start(ctx)
}

// PID returns the program's process id, or 0 while it is stopped.
func (p *Process) PID() int {
	if p.cmd == nil {
		return 0
	}
	return p.cmd.Process.Pid
}

func (p *Process) launch() error {
	log, err := os.OpenFile(p.Log, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	cmd, ended := exec.Command(p.path, p.args...), make(chan struct{})
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = log, log, childAttributes()
	// A proxy in the environment would take loopback traffic off the machine.
	cmd.Env = slices.Concat(os.Environ(), p.env, []string{"NO_PROXY=*", "no_proxy=*"})
	if err := cmd.Start(); err != nil {
		_ = log.Close()
		return err
	}
	p.cmd, p.ended = cmd, ended
	go func() {
		_, _ = cmd.Wait(), log.Close() // crashed reports the outcome.
		close(ended)
	}()
	return nil
}

// Stop asks the program to end, and waits until it has.
func (p *Process) Stop() { p.end(syscall.SIGTERM) }

// Kill ends the program as a crash would.
func (p *Process) Kill() { p.end(syscall.SIGKILL) }

func (p *Process) end(signal os.Signal) {
	if p.cmd != nil {
		_ = p.cmd.Process.Signal(signal) // It may have ended by itself.
		<-p.ended
		p.cmd = nil
	}
}

func (p *Process) crashed() error {
	select {
	case <-p.ended:
		log, _ := os.ReadFile(p.Log)
		return fmt.Errorf("%s ended (%s); %s ends with:\n%s", filepath.Base(p.path), p.cmd.ProcessState, p.Log, log[max(0, len(log)-2000):])
	default:
		return nil
	}
}
