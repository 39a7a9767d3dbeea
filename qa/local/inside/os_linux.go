package inside

import (
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// closeToOthers keeps this process's memory from the agent, which has its UID, and passes on none of the files that it
// inherited. Those are the accounts' locks, which lie outside the lab and which the lab's outermost supervisor holds.
func closeToOthers() error {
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
