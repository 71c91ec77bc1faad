package child

import "syscall"

// ownGroup also has the kernel end the process if prepcheck is killed outright.
func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
