// Package child prepares processes that never outlast their use: each leads its
// own group, so that whatever it starts can be ended with it.
package child

import (
	"context"
	"errors"
	"os/exec"
	"syscall"
	"time"
)

// Command is exec.CommandContext, but the end of ctx kills the whole group.
func Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	process := exec.CommandContext(ctx, name, args...)
	process.SysProcAttr = ownGroup()
	process.Cancel = func() error { return KillGroup(process) }
	return process
}

// Foreign is Command for someone else's program, which may leave a child behind that keeps a pipe open.
func Foreign(ctx context.Context, name string, args ...string) *exec.Cmd {
	process := Command(ctx, name, args...)
	process.WaitDelay = time.Second
	return process
}

// KillGroup ends a started process, and all that it started.
func KillGroup(process *exec.Cmd) error {
	err := syscall.Kill(-process.Process.Pid, syscall.SIGKILL)
	if !errors.Is(err, syscall.ESRCH) {
		return err
	}
	return nil
}

// Wait is the process's own Wait, at less cost.
func Wait(process *exec.Cmd) error {
	awaitEnd(process)
	return process.Wait()
}
