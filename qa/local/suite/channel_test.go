package suite

import (
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/transport"
)

func init() {
	transport.Register(transport.Factory{Driver: "test", Channel: "shared"})
	transport.Register(transport.Factory{Driver: "test", Channel: "isolated", Isolated: true})
}

// hangingPair is two scenarios at concurrency 2, each of which keeps its lab until the run's timeout.
func hangingPair(t *testing.T, channel, cache string) *world {
	w := newWorld(t)
	w.Spec.Transport = v1alpha1.Transport{Driver: "test", Channel: channel}
	w.Spec.Concurrency, w.Spec.Isolation, w.Install.Cache = 2, v1alpha1.IsolationPerScenario, cache
	w.save(t, 0, "hang")
	w.save(t, 1, "hang")
	return w
}

func (w *world) runToTheEnd(t *testing.T) {
	prepared, err := w.load()
	_, runErr := w.Run(t.Context(), prepared)
	if err := errors.Join(err, runErr); err != nil {
		t.Error(err)
	}
}

func TestLabsRunOneAtATimeUnlessTheirChannelIsIsolated(t *testing.T) {
	for channel, want := range map[string]int{"shared": 1, "isolated": 2} {
		synctest.Test(t, func(t *testing.T) {
			w := hangingPair(t, channel, t.TempDir())
			if w.runToTheEnd(t); w.labs != want {
				t.Errorf("%d labs ran at once on the %s channel, want %d", w.labs, channel, want)
			}
		})
	}
}

func TestARunWaitsForAnotherRunsTeardown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cache := t.TempDir()
		first, second := hangingPair(t, "shared", cache), hangingPair(t, "shared", cache)
		var progress strings.Builder
		second.Progress, second.Open = &progress, first.Open
		second.save(t, 0, "pass")
		second.save(t, 1, "pass")
		go first.runToTheEnd(t)
		time.Sleep(time.Minute)
		second.runToTheEnd(t)
		if got := strings.Join(first.events, " "); got != "1:hang 1:close 2:pass 2:close 3:pass 3:close" {
			t.Errorf("the labs went %s", got)
		}
		if !strings.Contains(progress.String(), "another run has it") {
			t.Errorf("the wait is not explained:\n%s", &progress)
		}
	})
}
