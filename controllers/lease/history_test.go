package lease

import (
	"context"
	"maps"
	"slices"
	"testing"

	"github.com/anishathalye/porcupine"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/qa/credential/leasestore"
)

// use is a pod starting or ceasing to have an account.
type use struct {
	account, lab string
	starts       bool
}

// oneHolder is the specification: an account is a mutex.
var oneHolder = porcupine.Model{
	Partition: func(history []porcupine.Operation) [][]porcupine.Operation {
		byAccount := map[string][]porcupine.Operation{}
		for _, operation := range history {
			account := operation.Input.(use).account
			byAccount[account] = append(byAccount[account], operation)
		}
		return slices.Collect(maps.Values(byAccount))
	},
	Init: func() any { return "" },
	Step: func(holder, input, _ any) (bool, any) {
		if u := input.(use); u.starts {
			return holder == "", u.lab
		}
		return holder == input.(use).lab, ""
	},
}

// checkHistory runs one seed and adds up what happened in it.
func checkHistory(t *testing.T, api client.Client, prefix string, seed uint64, tally map[string]int) {
	t.Helper()
	s := newSimulation(t, api, prefix, seed)
	problems := s.run()
	if !porcupine.CheckOperations(oneHolder, s.history) {
		problems = append(problems, "an account had two holders")
	}
	for _, problem := range problems {
		t.Errorf("seed %d: %s", seed, problem)
	}
	for event, count := range s.tally {
		tally[event] += count
	}
}

func checkHistories(t *testing.T, first, count uint64) {
	tally := map[string]int{}
	for seed := first; seed < first+count && !t.Failed(); seed++ {
		checkHistory(t, &memoryAPI{}, "", seed, tally)
	}
	t.Log(tally)
	for _, fault := range slices.Concat(slices.Collect(maps.Keys(faults)), []string{"served", "override", "lost answer"}) {
		if tally[fault] == 0 {
			t.Errorf("no history has a case of %q", fault)
		}
	}
}

func TestNoHistoryHasTwoHoldersAndEveryWaiterFinishes(t *testing.T) { checkHistories(t, 0, 10) }

// byName locks a credential's name instead of its accounts.
type byName struct{ source }

func (b byName) offers(ctx context.Context, round *round, request *leasestore.Request) ([]offer, error) {
	offers, err := b.source.offers(ctx, round, request)
	for i := range offers {
		offers[i].locks = []string{leasestore.LockName(kind, offers[i].name)}
	}
	return offers, err
}

func TestTheHistoryCheckFailsWhenTheLockIsBroken(t *testing.T) {
	for name, sabotage := range map[string]func(*simulation){
		"the lock is on the Secret's name": func(s *simulation) {
			s.sabotage = func(l *Service) { l.sources[pooled] = byName{l.sources[pooled]} }
		},
		"a silent node counts as proof": func(s *simulation) { s.trustSilence = true },
	} {
		t.Run(name, func(t *testing.T) {
			for seed := range uint64(10) {
				s := newSimulation(t, &memoryAPI{}, "", seed)
				sabotage(s)
				if s.run(); !porcupine.CheckOperations(oneHolder, s.history) {
					return
				}
			}
			t.Error("no history has two holders")
		})
	}
}
