package lease

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/anishathalye/porcupine"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/qa/credential/leasestore"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/verdict"
)

// simulatedLab is a QALab, which a reconcile reads once and writes with a conflict check, and the truth about its pod.
type simulatedLab struct {
	asked      leasestore.Request
	reconciles []*task

	version              int
	id                   RequestID
	deleted, gone        bool
	abandoned, disturbed bool
	failure              *verdict.Failure
	// lostRecord is true once its request or one of its locks was deleted. Deleting both is an administrator's release.
	lostRecord bool

	// accounts are those that the pod is using now.
	accounts        []string
	served, stopped bool
	// silent pods take no orders, and their kubelet reports nothing. Of an erased one it never will.
	silent, erased bool
	fenceAt        time.Time
}

func (s *simulation) arrive() {
	source := []string{pooled, pooled, brokered, "own-a", "own-c"}[s.random.IntN(5)]
	lab := &simulatedLab{asked: requestOf(fmt.Sprintf("%s/%d", s.tenant, len(s.labs)), source)}
	s.labs = append(s.labs, lab)
	for _, l := range s.leaders {
		s.adopt(l, lab)
	}
}

func (s *simulation) labOf(holder leasestore.Holder) *simulatedLab {
	index, err := strconv.Atoi(holder.Lab)
	s.must(err)
	return s.labs[index]
}

func (s *simulation) Gone(_ context.Context, lab leasestore.Holder) (bool, error) {
	return s.labOf(lab).gone, nil
}

func (s *simulation) Wake(_ context.Context, lab leasestore.Holder) { s.labOf(lab).wake() }

func (s *simulation) Heartbeat(_ context.Context, holder leasestore.Holder, fence time.Duration) {
	if lab := s.labOf(holder); !lab.silent && !lab.gone {
		lab.fenceAt = s.clock.Add(fence)
	}
}

func (lab *simulatedLab) wake() {
	for _, reconcile := range lab.reconciles {
		reconcile.due = true
	}
}

func (lab *simulatedLab) write(read int, change func()) {
	if lab.version == read {
		change()
		lab.version++
		lab.wake()
	}
}

func (lab *simulatedLab) delete() { lab.write(lab.version, func() { lab.deleted = true }) }

// reconcile calls the Service in the order that the lab controller does.
func (s *simulation) reconcile(ctx context.Context, l *Service, lab *simulatedLab) {
	seen, pod := *lab, podOf(RequestID{Lab: lab.asked.Holder.UID})
	switch {
	case seen.deleted:
		if !lab.silent {
			s.stop(lab)
		}
		if (!lab.silent && !lab.erased || s.trustSilence) && l.Prove(ctx, pod.PodUID, "terminated") != nil || seen.gone {
			return
		}
		err := l.Release(ctx, lab.asked.Holder.UID)
		if errors.Is(err, ErrUnproven) {
			if _, _, err = l.Quarantine(ctx, lab.asked.Holder.UID, "no proof"); !seen.abandoned {
				return
			}
		}
		if err == nil {
			lab.write(seen.version, func() { lab.gone = true })
		}
	case seen.id.UID == "":
		if id, err := l.Ask(ctx, lab.asked); err == nil {
			lab.write(seen.version, func() { lab.id = id })
		}
	default:
		state, err := l.Status(ctx, seen.id)
		if err == nil && state.Credential != "" && !seen.served {
			state.Failure, _ = errors.AsType[*verdict.Failure](l.HandOver(ctx, seen.id, pod, func(ctx context.Context, given labapi.Credential) error {
				return s.around(ctx, true, func() error { return s.receive(lab, given) })
			}))
		}
		if state.Failure != nil {
			lab.write(seen.version, func() { lab.failure, lab.deleted = state.Failure, true })
		}
	}
}

func (s *simulation) receive(lab *simulatedLab, given labapi.Credential) error {
	if lab.stopped || lab.silent {
		return errors.New("the runner does not answer")
	}
	if !lab.served {
		s.tally["served"]++
		lab.served, lab.fenceAt = true, s.clock.Add(time.Duration(given.FenceAfterMs)*time.Millisecond)
		lab.accounts = []string{given.Fields["driverToken"][:10], given.Fields["sutToken"][:10]}
		s.record(lab, true)
	}
	return nil
}

func (s *simulation) stop(lab *simulatedLab) {
	s.record(lab, false)
	lab.accounts, lab.stopped = nil, true
}

// record gives each operation an instant of its own, which leaves the checker no order to choose but the true one.
func (s *simulation) record(lab *simulatedLab, starts bool) {
	for _, account := range lab.accounts {
		at := 2 * int64(len(s.history))
		s.history = append(s.history, porcupine.Operation{Input: use{account, lab.asked.Holder.Lab, starts}, Call: at, Return: at + 1})
	}
}

// age is what becomes of a lab in one tick, whatever the managers do.
func (s *simulation) age(lab *simulatedLab) {
	if lab.served && (!s.clock.Before(lab.fenceAt) || lab.silent && s.chance(4)) {
		s.stop(lab)
	}
	switch {
	case lab.silent && s.chance(4):
		lab.silent = false
		lab.wake()
	case lab.silent && !lab.deleted || lab.served && !lab.deleted && s.chance(2):
		lab.delete()
	case !lab.gone && s.chance(3):
		lab.wake()
	}
	if lab.gone && !lab.silent {
		s.stop(lab)
	}
	// An honest administrator vouches only for what has really stopped.
	if lab.stopped && lab.disturbed && s.chance(3) {
		if override, err := s.snapshot().Of(lab.asked.Holder.UID).Override("alice", "checked", s.clock); err == nil {
			s.tally["override"]++
			s.must(client.IgnoreAlreadyExists(store{s.api, s.api, s.operator}.save(s.ctx, override)))
		}
	}
}

// unserved names the labs that got no credential although nothing was done to them or to their source.
func (s *simulation) unserved() (problems []string) {
	for _, lab := range s.labs {
		excused := lab.disturbed || lab.asked.Source == brokered && lab.failure != nil ||
			lab.asked.Source == leasestore.SourceSecret && lab.failure != nil && lab.failure.Reason == verdict.ReasonCredentialUnavailable
		if !lab.served && !excused {
			problems = append(problems, fmt.Sprintf("lab %s was never served: %v", lab.asked.Holder.Lab, lab.failure))
		}
	}
	return problems
}

// faults each get a lab that holds a credential or is about to, and its records.
var faults = map[string]func(*simulation, *simulatedLab, *leasestore.Lease){
	"kill a manager": func(s *simulation, _ *simulatedLab, _ *leasestore.Lease) {
		s.kill(s.random.IntN(len(s.leaders)))
		if len(s.leaders) == 0 {
			s.elect()
		}
	},
	"elect a second leader": func(s *simulation, _ *simulatedLab, _ *leasestore.Lease) {
		if len(s.leaders) < 2 {
			s.elect()
		}
	},
	"freeze the leader, and elect another": func(s *simulation, _ *simulatedLab, _ *leasestore.Lease) {
		if s.leaders[0].frozen = s.random.IntN(300); len(s.leaders) < 2 {
			s.elect()
		}
	},
	"delete a pool entry or a Secret": func(s *simulation, _ *simulatedLab, _ *leasestore.Lease) {
		secret := s.supply[s.random.IntN(len(s.supply))]
		s.missing = append(s.missing, secret)
		s.must(client.IgnoreNotFound(s.api.Delete(s.ctx, secret.DeepCopy())))
	},
	"expire a broker's lease": func(s *simulation, _ *simulatedLab, _ *leasestore.Lease) {
		s.convex.Expire(fmt.Sprintf("row%04d", 1+s.random.IntN(2)))
	},
	"delete a lab":   disturb(func(_ *simulation, lab *simulatedLab) { lab.delete() }),
	"lose a node":    disturb(func(_ *simulation, lab *simulatedLab) { lab.silent = true }),
	"delete a suite": disturb(func(s *simulation, lab *simulatedLab) { lab.abandoned, lab.silent = true, s.chance(2); lab.delete() }),
	"erase a pod":    disturb(func(_ *simulation, lab *simulatedLab) { lab.silent, lab.erased = true, true }),
	"strip a lab's finalizers": disturb(func(s *simulation, lab *simulatedLab) {
		lab.gone, lab.silent = true, s.chance(2)
		lab.delete()
	}),
	"delete a request": func(s *simulation, lab *simulatedLab, _ *leasestore.Lease) {
		s.deleteRecord(lab, leasestore.RequestName(lab.asked.Holder.UID))
	},
	"delete locks": func(s *simulation, lab *simulatedLab, lease *leasestore.Lease) {
		var names []string
		for _, lock := range lease.Locks[s.random.IntN(len(lease.Locks)):] {
			names = append(names, lock.Name)
		}
		s.deleteRecord(lab, names...)
	},
}

var faultNames = slices.Sorted(maps.Keys(faults))

func disturb(change func(*simulation, *simulatedLab)) func(*simulation, *simulatedLab, *leasestore.Lease) {
	return func(s *simulation, lab *simulatedLab, _ *leasestore.Lease) {
		if s.chance(4) {
			lab = s.labs[s.random.IntN(len(s.labs))] // Perhaps a waiter.
		}
		if !lab.gone {
			lab.disturbed = true
			change(s, lab)
		}
	}
}

func (s *simulation) deleteRecord(lab *simulatedLab, names ...string) {
	if lab.lostRecord {
		return
	}
	lab.disturbed, lab.lostRecord = true, true
	for _, name := range names {
		s.must(client.IgnoreNotFound(s.api.Delete(s.ctx, named(s.operator, name))))
	}
}

func (s *simulation) mayInjectFault() {
	if !s.chance(120) {
		return
	}
	holders := slices.DeleteFunc(s.snapshot().Leases, func(lease *leasestore.Lease) bool { return len(lease.Locks) == 0 })
	if len(holders) > 0 {
		name, lease := faultNames[s.random.IntN(len(faultNames))], holders[s.random.IntN(len(holders))]
		s.tally[name]++
		faults[name](s, s.labOf(lease.Holder), lease)
	}
}
