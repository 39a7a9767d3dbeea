package provider

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/clawqa/clawqa/internal/httpx"
	"github.com/clawqa/clawqa/qa/verdict"
)

const maxControlAnswer = 8 << 20

// Setup is what a managed server starts with.
type Setup struct {
	Settings Settings `json:"settings"`
	// Keys holds the API keys by vendor.
	Keys map[string]string `json:"keys,omitempty"`
	// Fixtures holds the files of Settings.Fixtures by name.
	Fixtures map[string][]byte `json:"fixtures,omitempty"`
}

// Account is a managed server's report on a scenario that has ended.
type Account struct {
	// Failure says why the Gateway was left without an answer through no fault of its own.
	Failure *verdict.Failure `json:"failure,omitempty"`
	// Files are evidence, by name.
	Files map[string][]byte `json:"files,omitempty"`
}

// Control is the runner's handle on a provider's server. Every call ends with its context, and its error
// is a *verdict.Failure if the server gave a reason.
type Control struct {
	Client  *http.Client
	BaseURL string
}

// Health returns nil once the server answers, and for as long as its model can.
func (c Control) Health(ctx context.Context) error {
	return c.expectOK(ctx, http.MethodGet, "/healthz", nil)
}

// Start starts a managed server. Only the first call counts.
func (c Control) Start(ctx context.Context, setup Setup) error {
	body, err := json.Marshal(setup)
	if err != nil {
		return err
	}
	return c.expectOK(ctx, http.MethodPut, "/debug/setup", body)
}

// Account waits for a managed server's requests in flight, and returns its report.
func (c Control) Account(ctx context.Context) (account Account, err error) {
	err = c.Get(ctx, "/debug/account", &account)
	return account, err
}

// Reset forgets the journal, the script state and the scenario's rules.
func (c Control) Reset(ctx context.Context) error {
	return c.expectOK(ctx, http.MethodPost, "/debug/reset", nil)
}

// LoadRules replaces the scenario's rules with what OwnMock returns.
func (c Control) LoadRules(ctx context.Context, rules []byte) error {
	return c.expectOK(ctx, http.MethodPut, "/debug/rules", rules)
}

// Notes returns lines for a failure report, such as the requests that no rule answered since the last
// reset. They quote prompts and tool outputs, so redact them.
func (c Control) Notes(ctx context.Context) (notes []string, err error) {
	err = c.Get(ctx, "/debug/notes", &notes)
	return notes, err
}

// Get decodes the JSON at a path.
func (c Control) Get(ctx context.Context, path string, answer any) error {
	return c.call(ctx, http.MethodGet, path, nil, answer)
}

func (c Control) expectOK(ctx context.Context, method, path string, body []byte) error {
	var answer okBody
	if err := c.call(ctx, method, path, body, &answer); err != nil {
		return err
	}
	if !answer.OK {
		return fmt.Errorf("%s: the answer does not say ok", path)
	}
	return nil
}

type okBody struct {
	OK bool `json:"ok"`
}

type refusalBody struct {
	Error verdict.Failure `json:"error"`
}

func (c Control) call(ctx context.Context, method, path string, body []byte, answer any) error {
	data, err := httpx.Call(ctx, c.Client, method, c.BaseURL+path, body, maxControlAnswer)
	if status, refused := errors.AsType[*httpx.StatusError](err); refused {
		var refusal refusalBody
		_ = json.Unmarshal(status.Body, &refusal) // A forwarder's refusal has no such body, and the status says enough.
		if refusal.Error.Reason != "" {
			return &refusal.Error
		}
		return fmt.Errorf("%s: %d %s %s", path, status.Code, http.StatusText(status.Code), refusal.Error.Message)
	}
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, answer); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}
