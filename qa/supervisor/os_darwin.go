package supervisor

import (
	"bytes"
	"encoding/binary"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// zombie is SZOMB of <sys/proc.h>.
const zombie = 5

// becomeOwner has nothing to ask for: macOS gives every orphan to launchd.
func becomeOwner() error { return nil }

func childAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func peerPID(fd int) (int, error) { return unix.GetsockoptInt(fd, unix.SOL_LOCAL, unix.LOCAL_PEERPID) }

func processTable() ([]Descendant, error) {
	processes, err := unix.SysctlKinfoProcSlice("kern.proc.all")
	var table []Descendant
	for _, p := range processes {
		if p.Proc.P_stat != zombie && p.Proc.P_pid != 0 {
			table = append(table, Descendant{PID: int(p.Proc.P_pid), Parent: int(p.Eproc.Ppid), Group: int(p.Eproc.Pgid)})
		}
	}
	return table, err
}

func timeQueued(int) time.Duration { return 0 }

// commandOf reads kern.procargs2: the argument count, then the program, its arguments and its environment.
func commandOf(process Descendant) string {
	raw, err := unix.SysctlRaw("kern.procargs2", process.PID)
	if err != nil || len(raw) < 4 {
		return ""
	}
	words := bytes.FieldsFunc(raw[4:], func(r rune) bool { return r == 0 })
	end := min(len(words), 1+int(binary.NativeEndian.Uint32(raw)))
	return string(bytes.Join(words[min(1, end):end], []byte(" ")))
}
