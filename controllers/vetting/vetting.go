// Package vetting tries out the preparation of a run in a process of its own, so that no suite can use up the manager's
// time or memory. Only a run that has stayed within the budget there is prepared in the manager.
package vetting

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/clawqa/clawqa/controllers/capacity"
	"github.com/clawqa/clawqa/controllers/children"
	"github.com/clawqa/clawqa/internal/text"
	"github.com/clawqa/clawqa/qa/verdict"
)

const (
	// atOnce keeps the trials within the manager's own memory limit. A namespace gets only one of them.
	atOnce = 2
	// stallLimit ends a trial that uses no CPU and still does not finish.
	stallLimit = 5 * time.Minute
	soon       = 25 * time.Millisecond
	later      = 500 * time.Millisecond
)

// Pending is the error of a run whose trial has not ended. It says when to ask again.
type Pending struct{ Retry time.Duration }

func (Pending) Error() string { return "its files are being checked" }

// Vetter holds the latest trial of each owner. With no Command it lets everything pass.
type Vetter struct {
	// Command runs Try.
	Command []string

	mutex  sync.Mutex
	trials map[capacity.Owner]*trial
	// busy has the namespaces with a trial under way.
	busy map[string]bool
}

type trial struct {
	run   string
	began time.Time
	stop  context.CancelFunc
	done  chan struct{}
	err   error
}

// Vet returns nil once a run is known to stay within the budget, a *verdict.Failure if it does not, and until then
// Pending. It calls gather only when it begins a trial, and passes its error on.
func (v *Vetter) Vet(scope children.Scope, gather func() (Request, error)) error {
	if len(v.Command) == 0 {
		return nil
	}
	owner := capacity.OwnerOf(scope)
	current, isNew := v.trialOf(owner, fmt.Sprint(scope.Owner.UID, "/", scope.Run))
	if current == nil {
		return Pending{later}
	}
	if isNew {
		request, err := gather()
		if err != nil {
			v.end(owner, current, err)
			v.Forget(owner)
			return err
		}
		if request.isOurs() {
			v.end(owner, current, nil)
			return nil
		}
		ctx, stop := context.WithTimeout(context.Background(), stallLimit)
		v.mutex.Lock()
		current.stop = stop
		v.mutex.Unlock()
		go func() {
			defer stop()
			v.end(owner, current, v.try(ctx, request))
		}()
	}
	select {
	case <-current.done:
		if _, refused := errors.AsType[*verdict.Failure](current.err); current.err != nil && !refused {
			v.Forget(owner)
		}
		return current.err
	default:
		return Pending{min(max(time.Since(current.began)/4, soon), later)}
	}
}

// trialOf returns nil if the run has no trial and must wait for a place.
func (v *Vetter) trialOf(owner capacity.Owner, run string) (_ *trial, isNew bool) {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	if v.trials == nil {
		v.trials, v.busy = map[capacity.Owner]*trial{}, map[string]bool{}
	}
	if known := v.trials[owner]; known != nil && known.run == run {
		return known, false
	} else if known != nil {
		known.stop()
	}
	if v.busy[owner.Namespace] || len(v.busy) >= atOnce {
		return nil, false
	}
	v.busy[owner.Namespace] = true
	v.trials[owner] = &trial{run: run, began: time.Now(), stop: func() {}, done: make(chan struct{})}
	return v.trials[owner], true
}

func (v *Vetter) end(owner capacity.Owner, ended *trial, err error) {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	ended.err = err
	close(ended.done)
	delete(v.busy, owner.Namespace)
}

// Forget ends the trial of an owner that has gone.
func (v *Vetter) Forget(owner capacity.Owner) {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	if known := v.trials[owner]; known != nil {
		known.stop()
		delete(v.trials, owner)
	}
}

func (v *Vetter) try(ctx context.Context, request Request) error {
	input, err := json.Marshal(request)
	if err != nil {
		return err
	}
	var said bytes.Buffer
	cmd := exec.CommandContext(ctx, v.Command[0], v.Command[1:]...) //nolint:gosec // It is this program.
	// It has none of the manager's secrets, and leaves it the other cores.
	cmd.Env, cmd.Stdin, cmd.Stderr = []string{"GOMAXPROCS=1", "GOTRACEBACK=none"}, bytes.NewReader(input), &said
	err = cmd.Run()
	if _, ran := errors.AsType[*exec.ExitError](err); !ran {
		return err
	}
	why := "it ended with " + err.Error()
	if cmd.ProcessState.ExitCode() == exitOverBudget {
		why = text.Head(strings.TrimSpace(said.String()), 200)
	}
	return verdict.Failuref(verdict.ReasonOverBudget, "the suite cannot be prepared: %s. Split it, or make that part smaller", why)
}
