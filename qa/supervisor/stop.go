package supervisor

import (
	"fmt"
	"os"
	"slices"
	"syscall"
	"time"
)

const sweepInterval = 5 * time.Millisecond

func (s *server) stopByID(id int64, grace time.Duration) error {
	var target *child
	s.mu.Lock()
	for _, c := range s.children {
		if c.id == id {
			target = c
		}
	}
	s.mu.Unlock()
	if target == nil {
		return nil
	}
	return target.stop(grace)
}

// stop ends the child's group, and the groups that its descendants have made, such as the spawn broker's.
func (c *child) stop(grace time.Duration) error {
	// List the descendants first: once the child has exited, they are reparented and cannot be traced to it.
	family, err := descendantsOf(c.pid)
	_ = syscall.Kill(-c.pid, syscall.SIGTERM)
	if !c.endsWithin(grace) {
		_ = syscall.Kill(-c.pid, syscall.SIGKILL)
	}
	for _, member := range family {
		if group, err := syscall.Getpgid(member.PID); err == nil && group == member.Group {
			_ = syscall.Kill(-group, syscall.SIGKILL)
		}
	}
	if !c.endsWithin(killWait) {
		return fmt.Errorf("process group %d survived SIGKILL", c.pid)
	}
	return err
}

func (c *child) endsWithin(limit time.Duration) bool {
	select {
	case <-c.reaped:
		return true
	case <-time.After(limit):
		return false
	}
}

// sweep kills the orphans, and returns once none is left.
func (s *server) sweep() error {
	for deadline := time.Now().Add(killWait); ; time.Sleep(sweepInterval) {
		orphans, err := s.orphans()
		if err != nil || len(orphans) == 0 {
			return err
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("process %d of group %d survived SIGKILL", orphans[0].PID, orphans[0].Group)
		}
		for _, orphan := range orphans {
			_ = syscall.Kill(-orphan.Group, syscall.SIGKILL)
		}
	}
}

// orphans lists the descendants that belong to no running child.
func (s *server) orphans() ([]Descendant, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	all, err := descendantsOf(os.Getpid())
	owned := map[int]bool{}
	return slices.DeleteFunc(all, func(d Descendant) bool {
		owned[d.PID] = owned[d.Parent] || s.children[d.Group] != nil
		return owned[d.PID]
	}), err
}

// descendantsOf lists the live processes below a process, parents before their children.
func descendantsOf(root int) ([]Descendant, error) {
	table, err := processTable()
	if err != nil {
		return nil, fmt.Errorf("list processes: %w", err)
	}
	byParent := map[int][]Descendant{}
	for _, process := range table {
		byParent[process.Parent] = append(byParent[process.Parent], process)
	}
	found := byParent[root]
	for i := 0; i < len(found); i++ {
		found = append(found, byParent[found[i].PID]...)
	}
	for i := range found {
		found[i].Command, found[i].Queued = commandOf(found[i]), timeQueued(found[i].PID)
	}
	return found, nil
}
