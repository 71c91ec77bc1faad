package child

import (
	"os"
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

// awaitEnd sleeps until a started process has ended, if the kernel can say so through a file.
// While a thread waits in a system call, Go's monitor thread keeps waking, which is a tenth of a short run's cost to us.
func awaitEnd(process *exec.Cmd) {
	fd, err := unix.PidfdOpen(process.Process.Pid, unix.PIDFD_NONBLOCK)
	if err != nil {
		return
	}
	file := os.NewFile(uintptr(fd), "pidfd")
	defer func() { _ = file.Close() }()
	raw, err := file.SyscallConn()
	if err != nil {
		return
	}
	_ = raw.Read(func(uintptr) bool {
		ready, err := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0)
		return ready > 0 || err != nil
	})
}
