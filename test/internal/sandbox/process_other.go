//go:build !linux

package sandbox

import "syscall"

// childAttributes leaves a child in our process group, since nothing else would end it with us.
func childAttributes() *syscall.SysProcAttr { return nil }
