package sandbox

import "syscall"

// childAttributes keeps Ctrl-C from a child, and has the kernel end it if the sandbox is killed.
func childAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
