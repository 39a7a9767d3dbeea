package provider

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/clawqa/clawqa/qa/scenario/sabotage"
)

// Fallback is what a mock says to a request that it has no rule for. It quotes nothing of the request, so that it
// can satisfy no check for a marker.
const Fallback = "Protocol note: acknowledged. The mock model has no rule for this request."

// Misses describes the requests that a mock had no rule for since the last reset.
type Misses struct {
	Requests []Miss `json:"requests"`
	// UnusedRules has a line for each of the scenario's rules that matched no request, which says how close a request
	// came.
	UnusedRules []string `json:"unusedRules,omitempty"`
	// Malformed says what is wrong with a call that one of the scenario's rules made and the Gateway refused, if there is one.
	Malformed string `json:"malformed,omitempty"`
	// UnusedSilence is true if one of those rules would have had the model say nothing.
	UnusedSilence bool `json:"unusedSilence,omitempty"`
}

// Miss is one request that got the fallback, or that the mock could not read.
type Miss struct {
	// Task is the end of the user message that the request's turn began with.
	Task string `json:"task"`
	Why  string `json:"why"`
	// ByGateway is true if the scenario has a rule for the request, which missed because of what the Gateway sent.
	ByGateway bool `json:"byGateway,omitempty"`
	// Spread is true if the miss reached beyond its own turn, as when a subagent hands the fallback to its parent.
	Spread bool `json:"spread,omitempty"`
}

// Misses fetches the misses of a mock with Capabilities.Traced. said holds the messages that the flow sent, so that the
// mock can tell a wrong rule from a message that the Gateway did not pass on in full.
func (c Control) Misses(ctx context.Context, said []string) (misses Misses, err error) {
	body, _ := json.Marshal(said) // Strings always encode.
	err = c.call(ctx, http.MethodPost, "/debug/misses", body, &misses)
	return misses, err
}

// Sabotage makes a mock with Capabilities.Traced misbehave from now on, and returns what it did since the last call.
func (c Control) Sabotage(ctx context.Context, kind sabotage.Kind) (done sabotage.Model, err error) {
	body, _ := json.Marshal(kind) // Strings always encode.
	err = c.call(ctx, http.MethodPut, "/debug/sabotage", body, &done)
	return done, err
}
