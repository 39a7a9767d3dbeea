package lease

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/clawqa/clawqa/qa/credential/leasestore"
	"github.com/clawqa/clawqa/qa/verdict"
)

// wait is why a lab has no credential yet.
type wait struct {
	message string
	// shortSince is when this process first saw that the source had no credential for the lab. It is zero otherwise.
	shortSince time.Time
}

// waitOutShortage fails the request once a shortage has lasted its limit.
func (l *Service) waitOutShortage(ctx context.Context, request *leasestore.Request, short *shortage, before wait) (wait, error) {
	now := wait{message: short.message}
	if short.limit == 0 {
		return now, nil
	}
	if now.shortSince = before.shortSince; now.shortSince.IsZero() {
		now.shortSince = l.clock.Now()
	}
	if l.clock.Since(now.shortSince) < short.limit {
		return now, nil
	}
	return now, l.fail(ctx, request, failure(verdict.ReasonCredentialUnavailable, "%s; gave up after %s", short.message, short.limit))
}

// reserve keeps later waiters from taking the accounts that this request waits for, and returns a message that says who
// has them.
func (r *round) reserve(request *leasestore.Request, offers []offer) string {
	var reasons []string
	wants, ahead := map[string]bool{}, 0
	for _, o := range offers {
		var blocker *leasestore.Lease
		for _, name := range o.locks {
			if holder := r.taken[name]; holder != nil && (blocker == nil || holder.Quarantined()) {
				blocker = holder
			}
			ahead = max(ahead, r.wanted[name])
		}
		reasons = append(reasons, heldBy(o.name, blocker, request))
		// A quarantine may last for days, and the credential's other accounts need not idle meanwhile.
		if blocker == nil || !blocker.Quarantined() {
			for _, name := range o.locks {
				wants[name] = true
			}
		}
	}
	for name := range wants {
		r.wanted[name]++
	}
	if reasons = firstFew(reasons); ahead > 0 {
		reasons = append(reasons, fmt.Sprintf("%d ahead in the queue", ahead))
	}
	return strings.Join(reasons, "; ")
}

// heldBy tells a waiter who has a credential. It names another namespace only if an administrator gave both of them
// access, since anyone can put a bot's id in a Secret of their own to find out who uses it.
func heldBy(name string, lease *leasestore.Lease, waiter *leasestore.Request) string {
	if lease == nil {
		return name + " is kept for an earlier waiter"
	}
	holder, who := lease.Holder, "a lab in another namespace"
	switch source, _, _ := lease.Credential(); {
	case source == "":
		return name + " has a lease that this manager cannot read"
	case holder.Namespace == waiter.Holder.Namespace:
		who = fmt.Sprintf("lab %s of %s", holder.Lab, holder.Owner)
	case source != leasestore.SourceSecret && waiter.Source != leasestore.SourceSecret:
		who = "a lab in namespace " + holder.Namespace
	}
	if lease.Quarantined() {
		return fmt.Sprintf("%s is quarantined, because the stop of %s is unconfirmed (see `clawqa credentials list`)", name, who)
	}
	return name + " is held by " + who
}

func firstFew(reasons []string) []string {
	const few = 3
	if len(reasons) <= few {
		return reasons
	}
	return append(reasons[:few], fmt.Sprintf("%d more are taken", len(reasons)-few))
}
