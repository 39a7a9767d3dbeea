package main

import (
	"fmt"
	"sync"
	"time"

	"github.com/prometheus/procfs"
)

const (
	meterInterval = 100 * time.Millisecond
	// Linux reports CPU time in hundredths of a second.
	ticksPerSecond = 100
)

const (
	roleManager    = "manager"
	roleRunner     = "runner"
	roleSupervisor = "supervisor"
	roleMock       = "mock"
	// roleGateway is all that runs below the supervisor.
	roleGateway = "gateway"
)

// roles names the processes of a lab's containers by their first two arguments.
var roles = map[[2]string]string{
	{"/clawqa-lab", "runner"}: roleRunner, {"/clawqa-lab", "provider"}: roleMock, {"/lab/tools/bin/clawqa-init", "supervise"}: roleSupervisor,
}

// usage is what a role has used, in seconds and bytes.
type usage struct {
	cpu float64
	// peak is the kernel's high-water mark of the RSS. For the Gateway it is the largest sum that was seen.
	peak uint64
	// anonymous is the most memory seen that is not pages of the program's file.
	anonymous uint64
}

// meter follows the manager and one lab in /proc. Read used and err only after stop.
type meter struct {
	stop func()
	used map[string]usage
	err  error

	pids map[string]int
	// older holds the processes that ran before the lab, other than the manager.
	older map[int]bool
}

func startMeter() (*meter, error) {
	m := &meter{used: map[string]usage{}, pids: map[string]int{}, older: map[int]bool{}}
	all, err := procfs.AllProcs()
	if err != nil {
		return nil, err
	}
	for _, process := range all {
		m.older[process.PID] = roleOf(process) != roleManager
	}
	if err := m.sample(); err != nil {
		return nil, err
	}
	managerBefore := m.used[roleManager].cpu

	stopping, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for last := false; !last && m.err == nil; m.err = m.sample() {
			select {
			case <-stopping:
				last = true
			case <-time.After(meterInterval):
			}
		}
		m.used[roleManager] = usage{cpu: m.used[roleManager].cpu - managerBefore, peak: m.used[roleManager].peak}
	}()
	m.stop = sync.OnceFunc(func() {
		close(stopping)
		<-stopped
	})
	return m, nil
}

func roleOf(process procfs.Proc) string {
	arguments, _ := process.CmdLine() // One that has ended has none.
	if len(arguments) < 2 {
		return ""
	}
	if arguments[0] == "/clawqa-manager" {
		return roleManager
	}
	return roles[[2]string(arguments)]
}

func (m *meter) sample() error {
	all, err := procfs.AllProcs()
	if err != nil {
		return err
	}
	children := map[int][]procfs.ProcStat{}
	var supervisor procfs.ProcStat
	for _, process := range all {
		if m.older[process.PID] {
			continue
		}
		stat, err := process.Stat()
		if err != nil {
			continue // It has ended meanwhile.
		}
		children[stat.PPID] = append(children[stat.PPID], stat)
		// The supervisor's child has its arguments until it has become the Gateway.
		role := roleOf(process)
		if role == "" || (role == roleSupervisor && stat.PPID == m.pids[role]) {
			continue
		}
		if known := m.pids[role]; known != 0 && known != process.PID {
			return fmt.Errorf("this machine runs more than one %s", role)
		}
		m.pids[role] = process.PID
		status, _ := process.NewStatus() // Zeros change no maximum.
		m.raise(role, usage{stat.CPUTime(), status.VmHWM, status.RssAnon})
		if role == roleSupervisor {
			supervisor = stat
		}
	}
	if supervisor.PID != 0 {
		m.raise(roleGateway, below(supervisor, children))
	}
	return nil
}

func (m *meter) raise(role string, now usage) {
	most := m.used[role]
	m.used[role] = usage{max(most.cpu, now.cpu), max(most.peak, now.peak), max(most.anonymous, now.anonymous)}
}

// below adds up a process's descendants, with the CPU time of those that have ended.
func below(parent procfs.ProcStat, children map[int][]procfs.ProcStat) usage {
	sum := usage{cpu: float64(parent.CUTime+parent.CSTime) / ticksPerSecond}
	for _, child := range children[parent.PID] {
		family := below(child, children)
		sum.cpu += child.CPUTime() + family.cpu
		sum.peak += uint64(child.ResidentMemory()) + family.peak
	}
	return sum
}
