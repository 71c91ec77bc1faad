package child

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// ownGroup also has the kernel end the process if prepcheck is killed outright.
func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

// Confine bounds the address space of a started process, and keeps it from dumping core.
// It fails only if the process has ended or has a lower limit, so there is no error.
func Confine(process *exec.Cmd, memory uint64) {
	_ = unix.Prlimit(process.Process.Pid, unix.RLIMIT_AS, &unix.Rlimit{Cur: memory, Max: memory}, nil)
	_ = unix.Prlimit(process.Process.Pid, unix.RLIMIT_CORE, &unix.Rlimit{}, nil)
}
