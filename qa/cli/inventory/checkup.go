package inventory

import (
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/clawqa/clawqa/qa/credential/leasestore"
)

// maxHeartbeatAge is how long a lease may lack a heartbeat before it is reported. It is far above any heartbeat interval or
// likely clock skew.
const maxHeartbeatAge = 10 * time.Minute

// Checkup collects the findings of `doctor`. Its zero value is ready for use.
type Checkup struct {
	items    []Item
	findings []finding
	problems int
}

type finding struct{ level, text string }

// OK records a check that passed.
func (c *Checkup) OK(format string, args ...any) { c.record("ok", format, args) }

// Warn records what may be intended, or could not be checked.
func (c *Checkup) Warn(format string, args ...any) { c.record("warning", format, args) }

// Problem records what keeps a credential from being leased as it should be.
func (c *Checkup) Problem(format string, args ...any) {
	c.problems++
	c.record("problem", format, args)
}

func (c *Checkup) record(level, format string, args []any) {
	c.findings = append(c.findings, finding{level, fmt.Sprintf(format, args...)})
}

// Payload checks an item, and compares its accounts with those of the items before it.
func (c *Checkup) Payload(item Item) {
	switch {
	case item.Invalid != nil:
		c.Problem("%s: %v", item, item.Invalid)
	case item.Unchecked != "":
		c.Warn("%s was not checked: %s", item, item.Unchecked)
	default:
		c.OK("%s is a well-formed %s credential", item, item.Kind)
	}
	for _, other := range SharingAccount(c.items, item.Credential) {
		c.Problem("%s shares an account with %s, so only one can be in use at a time", item, other)
	}
	c.items = append(c.items, item)
}

// Namespaces checks who may lease a pool entry.
func (c *Checkup) Namespaces(item Item, exists func(namespace string) (bool, error)) {
	if err := CheckNamespaces(item.Namespaces); err != nil {
		c.Problem("%s: %s: %v", item, leasestore.AnnotationNamespaces, err)
		return
	}
	if slices.Contains(item.Namespaces, "*") {
		c.Warn("%s may be leased, and so read, from every namespace", item)
		return
	}
	var missing []string
	for _, name := range item.Namespaces {
		if found, err := exists(name); err != nil {
			c.Warn("%s: the namespace %s was not checked: %v", item, name, err)
		} else if !found {
			missing = append(missing, name)
		}
	}
	if len(missing) == len(item.Namespaces) {
		c.Problem("%s: none of its namespaces exists: %v", item, missing)
	} else if len(missing) > 0 {
		c.Warn("%s names namespaces that do not exist, and whoever creates one may lease it: %v", item, missing)
	}
}

// Leases checks for quarantines, damaged records and leases that nothing heartbeats.
func (c *Checkup) Leases(snapshot *leasestore.Snapshot, now time.Time) {
	for _, name := range snapshot.Unreadable {
		c.Problem("the Secret %s is damaged, or a later clawqa wrote it; if it is a lease, its account stays locked", name)
	}
	for _, lease := range snapshot.Leases {
		source, _, name := lease.Credential()
		if state := lease.HandOverState(); lease.Quarantined() {
			c.Problem("%s/%s is quarantined, as the pod %s on the node %s may still run; see `clawqa credentials release %s`",
				source, name, state.HandOver.Pod, state.HandOver.Node, LabOf(lease.Holder))
		}
		if slices.ContainsFunc(lease.Locks, func(lock *leasestore.Lock) bool {
			return now.Sub(lock.Since) > maxHeartbeatAge && now.Sub(lock.HeartbeatAt) > maxHeartbeatAge
		}) {
			c.Problem("%s/%s has had no heartbeat for over %v; read the manager's log", source, name, maxHeartbeatAge)
		}
	}
}

// Write prints the findings, and returns an error if any is a problem.
func (c *Checkup) Write(out io.Writer) error {
	clean := Cleaner(c.items)
	for _, f := range c.findings {
		if _, err := fmt.Fprintf(out, "%-8s %s\n", f.level, clean(f.text)); err != nil {
			return err
		}
	}
	if c.problems > 0 {
		return fmt.Errorf("problems found: %d", c.problems)
	}
	return nil
}
