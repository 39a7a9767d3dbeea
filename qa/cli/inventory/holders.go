package inventory

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/qa/credential"
	"github.com/clawqa/clawqa/qa/credential/leasestore"
)

// LabOf returns a holder's NAMESPACE/LAB, the form that `clawqa credentials release` takes.
func LabOf(holder leasestore.Holder) string { return holder.Namespace + "/" + holder.Lab }

// holds reports whether a lease has any account locked.
func holds(lease *leasestore.Lease) bool {
	return len(lease.Locks) > 0 || lease.Request != nil && lease.Request.Phase == leasestore.Held || lease.HandOverState().InUse()
}

func (i Item) lockNames() []string {
	names := i.Credential.Accounts()
	for n, account := range names {
		names[n] = leasestore.LockName(i.Kind, account)
	}
	return names
}

// Holders returns the labs that hold a pool entry, even if it has been edited since, or one of its accounts by
// way of another credential.
func (i Item) Holders(snapshot *leasestore.Snapshot) []*leasestore.Lease {
	names := i.lockNames()
	return slices.DeleteFunc(slices.Clone(snapshot.Leases), func(lease *leasestore.Lease) bool {
		locks := slices.ContainsFunc(lease.Locks, func(lock *leasestore.Lock) bool { return slices.Contains(names, lock.Name) })
		// A request that is in use withholds its accounts even after someone has deleted their locks.
		if request := lease.Request; request != nil && request.InUse() {
			locks = locks || slices.ContainsFunc(request.LockNames, func(name string) bool { return slices.Contains(names, name) })
		}
		return !holds(lease) || !locks && !i.chosenBy(lease)
	})
}

func (i Item) chosenBy(lease *leasestore.Lease) bool {
	source, _, name := lease.Credential()
	return source == i.Source && name == i.Name
}

// Blocked reports whether an account of the item is locked by a lease that cannot be read.
func (i Item) Blocked(snapshot *leasestore.Snapshot) bool {
	return slices.ContainsFunc(i.lockNames(), func(name string) bool { return slices.Contains(snapshot.Unreadable, name) })
}

// FindQuarantine returns the one quarantined lease that target names: by the lab's NAMESPACE/NAME or UID, or by
// the credential's name, fingerprint or id at the broker.
func FindQuarantine(snapshot *leasestore.Snapshot, target string) (*leasestore.Lease, error) {
	named := slices.DeleteFunc(slices.Clone(snapshot.Leases), func(lease *leasestore.Lease) bool {
		source, _, name := lease.Credential()
		return !holds(lease) || name != credential.Fingerprint(target) &&
			!slices.Contains([]string{LabOf(lease.Holder), string(lease.Holder.UID), name, source + "/" + name}, target)
	})
	quarantined := slices.DeleteFunc(slices.Clone(named), func(lease *leasestore.Lease) bool { return !lease.Quarantined() })
	switch {
	case len(named) == 0:
		return nil, errors.New("no lease has that credential or holder; see `clawqa credentials list`")
	case len(quarantined) == 0:
		return nil, fmt.Errorf("the lease of %s is not quarantined; it ends with that lab's teardown", LabOf(named[0].Holder))
	case len(quarantined) > 1:
		var labs []string
		for _, lease := range quarantined {
			labs = append(labs, fmt.Sprintf("%s (UID %s)", LabOf(lease.Holder), lease.Holder.UID))
		}
		return nil, fmt.Errorf("that names several quarantines; choose a lab: %s", strings.Join(labs, ", "))
	}
	return quarantined[0], nil
}

// Freed reports whether a lab no longer has any account locked.
func Freed(snapshot *leasestore.Snapshot, holder leasestore.Holder) bool {
	return !holds(snapshot.Of(holder.UID))
}

// DescribeOverride says what an administrator who ends a quarantine takes responsibility for.
func DescribeOverride(lease *leasestore.Lease) string {
	clean, state := Cleaner(nil), lease.HandOverState()
	source, kind, name := lease.Credential()
	return fmt.Sprintf(`The %s credential %s is quarantined: %s

By releasing it you vouch that no process of this pod is running, or can run again:

  pod   %s (UID %s)
  node  %s

A deleted pod or an unreachable node is no proof. Power the node off, or check its container runtime.
If the Gateway still runs, two will share the account, which corrupts results and can get it banned.
`, clean(kind), clean(source+"/"+name), clean(state.Quarantine.Reason),
		clean(lease.Holder.Namespace+"/"+state.HandOver.Pod), clean(string(state.HandOver.PodUID)), clean(state.HandOver.Node))
}
