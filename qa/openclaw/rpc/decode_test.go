package rpc_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/clawqa/clawqa/qa/openclaw/rpc"
	"github.com/clawqa/clawqa/qa/verdict"
)

func TestAMissingFieldIsNotAnEmptyOne(t *testing.T) {
	for payload, want := range map[string]string{
		`{"sessions":[]}`:                     "",
		`{"sessions":[{"key":"a"}]}`:          "",
		`{"items":[{"key":"a"}]}`:             "has no sessions.*.key",
		`{"sessions":null}`:                   "has no sessions.*.key",
		`{"sessions":{}}`:                     "has no sessions.*.key",
		`{"sessions":[{"key":"a"},{"id":1}]}`: "has no sessions.*.key",
		`null`:                                "has no sessions.*.key",
		`{"sessions":[{"key":1}]}`:            "a shape that clawqa does not know",
		`<html>`:                              "a shape that clawqa does not know",
	} {
		var list struct{ Sessions []struct{ Key string } }
		err := rpc.Decode("sessions.list", []byte(payload), &list, "sessions.*.key")
		if (err == nil) != (want == "") || err != nil && (!verdict.IsFailure(err) || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s: got %v, want %q", payload, err, want)
		}
	}
}

func TestOnlyACallThatTheGatewayDoesNotKnowIsUnsupported(t *testing.T) {
	for err, want := range map[error]bool{
		&rpc.Error{Message: "unknown method: sessions.list"}:                                  true,
		&rpc.Error{Message: "invalid sessions.list params: unexpected property 'activeOnly'"}: true,
		&rpc.Error{Message: "sessions.list unavailable during gateway startup"}:               false,
		errors.New("connection refused"):                                                      false,
	} {
		if got := verdict.IsFailure(rpc.NotKnown("sessions.list", err)); got != want {
			t.Errorf("%v: is a Failure: got %t, want %t", err, got, want)
		}
	}
}
