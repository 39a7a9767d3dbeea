package inside

import (
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// hardenProcess stops the agent, which has the same UID, from reading this process's memory. It also keeps child
// processes from inheriting the accounts' lock files, which the lab's outermost supervisor holds.
func hardenProcess() error {
	open, err := os.ReadDir("/proc/self/fd")
	if err != nil {
		return err
	}
	for _, entry := range open {
		if fd, _ := strconv.Atoi(entry.Name()); fd > unix.Stderr {
			unix.CloseOnExec(fd)
		}
	}
	return unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0)
}
