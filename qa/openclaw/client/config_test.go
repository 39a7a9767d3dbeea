package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/openclaw/rpc"
)

func TestApplyReturnsOnlyOnceItsOwnChangeIsLive(t *testing.T) {
	lost := errors.New("the socket closed")
	for name, test := range map[string]struct {
		// answer is that of each write. The config that is read back never shows the change, as with a masked secret.
		answer     error
		soleWriter bool
		applied    string
		wantErr    string
		wantWrites int
	}{
		"applied":                        {applied: `"r"`, wantWrites: 1},
		"never applied":                  {applied: `"old"`, wantErr: "still runs the old one", wantWrites: 1},
		"no config loaded":               {applied: `null`, wantErr: "still runs the old one", wantWrites: 1},
		"lost answer of the only writer": {answer: lost, soleWriter: true, applied: `"r"`, wantWrites: 1},
		"lost answer among writers":      {answer: lost, applied: `"r"`, wantErr: "socket closed", wantWrites: 1},
		"endless conflict":               {answer: &rpc.Error{Message: "config changed since last load"}, applied: `"r"`, wantErr: "changed since", wantWrites: writeTries},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				writes, ready := 0, false
				gateway := New(func(_ context.Context, method string, _ any) (json.RawMessage, error) {
					if method == "config.get" {
						return fmt.Appendf(nil, `{"hash":"h%d","config":{},"configRevisionHash":"r","appliedConfigHash":%s}`, writes, test.applied), nil
					}
					writes++
					return json.RawMessage(`{}`), test.answer
				})
				_, err := gateway.Apply(t.Context(), Change{Whole: object{"a": 1}, SoleWriter: test.soleWriter},
					Settling{Limit: time.Minute, Profile: openclaw.ProfileOf(openclaw.DefaultVersion), Ready: func(context.Context) error { ready = true; return nil }})
				if (err == nil) != (test.wantErr == "") || err != nil && !strings.Contains(err.Error(), test.wantErr) {
					t.Errorf("got error %v, want %q", err, test.wantErr)
				}
				if writes != test.wantWrites || err == nil && !ready {
					t.Errorf("wrote %d times, want %d; waited for readiness: %t", writes, test.wantWrites, ready)
				}
			})
		})
	}
}

func TestOnAnOlderReleaseApplyWaitsOutTheRestartThatItsLogAnnounces(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const ready, restartTakes = "[gateway] ready\n", 30 * time.Second
		start := time.Now()
		log := func() string {
			text := ready + "[reload] config change requires gateway restart (x)\n"
			if time.Since(start) >= restartTakes {
				text += ready
			}
			return text
		}
		gateway := New(func(_ context.Context, _ string, params any) (json.RawMessage, error) {
			if params.(object)["replacePaths"] != nil {
				t.Error("it was sent a parameter that it does not know")
			}
			return json.RawMessage(`{"hash":"h","config":{}}`), nil
		})
		_, err := gateway.Apply(t.Context(), Change{Patch: object{"x": 1}, ReplacePaths: json.RawMessage(`["x"]`)},
			Settling{Limit: time.Minute, Profile: openclaw.ProfileOf(openclaw.OldestVersion), Log: log, Ready: func(context.Context) error { return nil }})
		if took := time.Since(start); err != nil || took < restartTakes {
			t.Errorf("it returned %v after %s", err, took)
		}
	})
}
