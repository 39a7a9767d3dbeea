package client

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/clawqa/clawqa/qa/verdict"
)

func TestWaitForAccount(t *testing.T) {
	const up = `"running":true,"connected":true`
	for _, test := range []struct {
		name string
		// answers are the account's fields, call by call; the last repeats, and "" is a failed call.
		answers     []string
		wantErr     string
		wantFailure bool
	}{
		{name: "rides out a restart", answers: []string{"", up + `,"restartPending":true`, `"running":true`, up}},
		{name: "never connects", answers: []string{`"running":true,"lastError":"no key"`}, wantErr: `connected=false restartPending=false lastError="no key"`},
		{name: "restart pending", answers: []string{up + `,"restartPending":true`}, wantErr: "restartPending=true"},
		{name: "another account", answers: []string{up + `,"accountId":"other"`}, wantErr: `lists no account "default"`},
		{name: "another shape", answers: []string{`"running":"yes"`}, wantErr: "a shape that clawqa does not know", wantFailure: true},
		{name: "no account id", answers: []string{up + `,"accountId":null`}, wantErr: "has no accountId", wantFailure: true},
		{name: "blocked", answers: []string{`"lifecycle":"blocked","lastError":"bad import"`}, wantErr: "cannot start: bad import", wantFailure: true},
	} {
		t.Run(test.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
				defer cancel()
				calls := 0
				err := New(func(context.Context, string, any) (json.RawMessage, error) {
					answer := test.answers[min(calls, len(test.answers)-1)]
					calls++
					if answer == "" {
						return nil, errors.New("connection refused")
					}
					return json.RawMessage(`{"channelAccounts":{"chat":[{"accountId":"default",` + answer + `}]}}`), nil
				}).WaitForAccount(ctx, "chat", "default")

				if (err == nil) != (test.wantErr == "") || err != nil && !strings.Contains(err.Error(), test.wantErr) {
					t.Errorf("got error %v, want %q", err, test.wantErr)
				}
				if _, isFailure := errors.AsType[*verdict.Failure](err); isFailure != test.wantFailure {
					t.Errorf("is a Failure: got %t, want %t", isFailure, test.wantFailure)
				}
				if calls < len(test.answers) {
					t.Errorf("returned after %d of %d answers", calls, len(test.answers))
				}
			})
		})
	}
}
