//go:build !linux

package child

import (
	"os/exec"
	"syscall"
)

func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// Confine does nothing: only Linux can limit a process that has started.
func Confine(*exec.Cmd, uint64) {}

func awaitEnd(*exec.Cmd) {}
