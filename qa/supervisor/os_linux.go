package supervisor

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Linux reports CPU time to user space in hundredths of a second.
const clockTick = 10 * time.Millisecond

// becomeOwner makes orphans ours to reap, and closes our memory and descriptors to the agent, which has our UID.
func becomeOwner() error {
	return errors.Join(unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0), unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0))
}

func childAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}
}

func peerPID(fd int) (int, error) {
	credentials, err := unix.GetsockoptUcred(fd, unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil {
		return 0, err
	}
	return int(credentials.Pid), nil
}

func processTable() ([]Descendant, error) {
	entries, err := os.ReadDir("/proc")
	if err != nil {
		return nil, err
	}
	var table []Descendant
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		if err != nil {
			continue // It has ended meanwhile.
		}
		// The name, in parentheses, may hold anything. The fields after it start with the third of proc_pid_stat(5).
		fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
		field := func(number int) int {
			value, _ := strconv.Atoi(fields[number-3])
			return value
		}
		// A zombie whose other threads still run is alive.
		if len(fields) < 22 || (fields[0] == "Z" && field(20) <= 1) {
			continue
		}
		table = append(table, Descendant{
			PID: pid, Parent: field(4), Group: field(5),
			CPU:      time.Duration(field(14)+field(15)) * clockTick,
			RSSBytes: int64(field(24)) * int64(os.Getpagesize()),
		})
	}
	return table, nil
}

func timeQueued(pid int) time.Duration {
	var ran, queued time.Duration
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/schedstat", pid))
	_, _ = fmt.Sscan(string(stat), &ran, &queued)
	return queued
}

func commandOf(process Descendant) string {
	arguments, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", process.PID))
	return strings.TrimSpace(strings.ReplaceAll(string(arguments), "\x00", " "))
}
