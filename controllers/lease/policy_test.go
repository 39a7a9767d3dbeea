package lease

import (
	"strings"
	"testing"

	"github.com/go-logr/logr/funcr"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/clawqa/clawqa/qa/credential/leasestore"
)

func TestALeaseIsReleasedOnlyWhenNoPodCanBeUsingIt(t *testing.T) {
	inUse := leasestore.HandOverState{HandOver: &leasestore.HandOver{}}
	stopped := leasestore.HandOverState{HandOver: &leasestore.HandOver{}, StopProof: "terminated"}
	request := func(phase leasestore.RequestPhase, state leasestore.HandOverState) leasestore.Lease {
		return leasestore.Lease{Request: &leasestore.Request{Phase: phase, HandOverState: state}}
	}
	for name, test := range map[string]struct {
		lease               leasestore.Lease
		withLab, withoutLab action
	}{
		"a waiter":                 {request(leasestore.Waiting, leasestore.HandOverState{}), actionHeartbeat, actionRelease},
		"held but not handed over": {request(leasestore.Held, leasestore.HandOverState{}), actionHeartbeat, actionRelease},
		"in use":                   {request(leasestore.Held, inUse), actionHeartbeat, actionQuarantine},
		"proven stopped":           {request(leasestore.Held, stopped), actionRelease, actionRelease},
		"half released":            {request(leasestore.Released, leasestore.HandOverState{}), actionRelease, actionRelease},
		"only a lock in use":       {leasestore.Lease{Locks: []*leasestore.Lock{{HandOverState: inUse}}}, actionHeartbeat, actionQuarantine},
		"only an unused lock":      {leasestore.Lease{Locks: []*leasestore.Lock{{}}}, actionRelease, actionRelease},
	} {
		if with, without := nextAction(&test.lease, false), nextAction(&test.lease, true); with != test.withLab || without != test.withoutLab {
			t.Errorf("%s: the action is %d with its lab, and %d without", name, with, without)
		}
	}
}

func TestEachStepOfALeaseIsLoggedOnceWithNoSecret(t *testing.T) {
	d := newFixture(t)
	var logged strings.Builder
	d.ctx = log.IntoContext(d.ctx, funcr.New(func(_, line string) { logged.WriteString(line + "\n") }, funcr.Options{}))
	d.convex.Add(bots(1, 2))
	holder := d.ask("holder", brokered)
	d.handOver(holder)
	d.pass(3 * timings.Heartbeat)
	token := d.snapshot().Of(holder.Lab).Request.Broker.Token
	d.finish(holder)
	for _, step := range []string{"queued", "leased a credential from the broker", "locked", "handed", "stop proof", "released"} {
		if strings.Count(logged.String(), step) != 1 {
			t.Errorf("%q is not logged exactly once:\n%s", step, &logged)
		}
	}
	for _, secret := range append(bots(1, 2).SecretValues(), token) {
		if strings.Contains(logged.String(), secret) {
			t.Errorf("the log has a secret:\n%s", &logged)
		}
	}
}
