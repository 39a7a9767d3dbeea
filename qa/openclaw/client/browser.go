package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"time"

	"github.com/clawqa/clawqa/internal/pause"
	"github.com/clawqa/clawqa/qa/openclaw/rpc"
	"github.com/clawqa/clawqa/qa/verdict"
)

const (
	browserMethod   = "browser.request"
	openTabPath     = "/tabs/open"
	browserInterval = 500 * time.Millisecond
)

var (
	// browserUnseen matches the refusal of a request whose quick probe of the browser went unanswered, as it
	// does on a busy machine. The probe comes before the action, so asking again repeats nothing.
	browserUnseen = regexp.MustCompile(`profile "[^"]*" is not (running|reachable)`)
	// tabUnseen is the same for a page that is busy loading.
	tabUnseen = regexp.MustCompile(`tab not found`)
	// pageLost adds the actions that a navigation cut short, or the Gateway did by connecting to the browser anew.
	pageLost = regexp.MustCompile(`(?i)tab not found|page closed before|has been closed|context was destroyed`)
	// badSyntax matches the refusal of a selector or an expression that no page could satisfy.
	badSyntax = regexp.MustCompile(`while parsing (css )?selector|is not a valid selector|Unknown engine|Invalid evaluate function|ReferenceError`)
)

// Browser is the Gateway's browser control API.
type Browser struct {
	Client *Client
	// Profile is empty for the default one.
	Profile string
	// Limit is for each action. The Gateway gets 5 seconds more, so that its account of a timeout arrives.
	Limit time.Duration
	// Opened is told of each new tab.
	Opened func(tab, profile string)
}

// BrowserRequest is one call of that API.
type BrowserRequest struct {
	Method string         `json:"method"`
	Path   string         `json:"path"`
	Query  map[string]any `json:"query"`
	Body   map[string]any `json:"body"`
}

func (b Browser) ask(ctx context.Context, r BrowserRequest, answer any, fields ...string) error {
	query := map[string]string{}
	for key, value := range r.Query {
		if value != nil {
			query[key] = fmt.Sprint(value)
		}
	}
	if b.Profile != "" {
		query["profile"] = b.Profile
	}
	params := object{"method": r.Method, "path": r.Path, "query": query, "timeoutMs": (b.Limit + 5*time.Second).Milliseconds()}
	if r.Body != nil {
		params["body"] = r.Body
	}
	var payload json.RawMessage
	if err := b.despite(ctx, browserUnseen, func() error { return b.Client.AskByName(ctx, browserMethod, params, &payload) }); err != nil {
		return err
	}
	if r.Path == openTabPath {
		var tab struct{ TargetID string }
		if err := rpc.Decode(browserMethod, payload, &tab, "targetId"); err != nil {
			return err
		}
		b.Opened(tab.TargetID, query["profile"])
	}
	return rpc.Decode(browserMethod, payload, answer, fields...)
}

// despite repeats a call while the Gateway's refusal matches transient. After the limit the browser or the tab is
// gone, which says nothing about the Gateway.
func (b Browser) despite(ctx context.Context, transient *regexp.Regexp, call func() error) error {
	for giveUp := time.Now().Add(b.Limit); ; {
		err := call()
		if refusal, refused := errors.AsType[*rpc.Error](err); !refused || !transient.MatchString(refusal.Message) {
			return err
		}
		if time.Now().After(giveUp) {
			return &verdict.Failure{Reason: verdict.ReasonRunnerFault, Message: "the lab's browser or its tab is gone: " + err.Error()}
		}
		if err := pause.For(ctx, browserInterval); err != nil {
			return err
		}
	}
}

// Request makes any call, and returns its payload.
func (b Browser) Request(ctx context.Context, r BrowserRequest) (payload json.RawMessage, err error) {
	err = b.ask(ctx, r, &payload)
	return payload, err
}

// Status returns the browser's status, and whether the Gateway reaches it.
func (b Browser) Status(ctx context.Context) (status map[string]any, ready bool, err error) {
	err = b.ask(ctx, BrowserRequest{Method: http.MethodGet, Path: "/"}, &status, "cdpReady")
	return status, status["cdpReady"] == true, err
}

// Open opens a tab, and returns the payload that describes it.
func (b Browser) Open(ctx context.Context, address string) (json.RawMessage, error) {
	return b.Request(ctx, BrowserRequest{Method: http.MethodPost, Path: openTabPath, Body: object{"url": address}})
}

// Snapshot returns a page's accessibility tree.
func (b Browser) Snapshot(ctx context.Context, options map[string]any) (json.RawMessage, error) {
	return b.Request(ctx, BrowserRequest{Method: http.MethodGet, Path: "/snapshot", Query: options})
}

// Act performs any action, and returns its payload.
func (b Browser) Act(ctx context.Context, action map[string]any) (json.RawMessage, error) {
	return b.Request(ctx, BrowserRequest{Method: http.MethodPost, Path: "/act", Body: action})
}

// Tab is one page of the browser.
type Tab struct {
	Browser Browser
	ID      string
}

// OpenTab opens a page, at that size unless size is nil, and returns once its document has loaded.
func (b Browser) OpenTab(ctx context.Context, address string, size map[string]any) (Tab, error) {
	var opened struct{ TargetID string }
	err := b.ask(ctx, BrowserRequest{Method: http.MethodPost, Path: openTabPath, Body: object{"url": address}}, &opened)
	tab := Tab{b, opened.TargetID}
	if err == nil && size != nil {
		_, err = tab.act(ctx, pageLost, object{"kind": "resize", "width": size["width"], "height": size["height"]})
	}
	if err == nil {
		_, err = tab.act(ctx, pageLost, object{"kind": "wait", "loadState": "domcontentloaded"})
	}
	return tab, err
}

// act repeats an action despite transient: pageLost if that is safe even if it had begun, and otherwise tabUnseen.
func (t Tab) act(ctx context.Context, transient *regexp.Regexp, action object) (json.RawMessage, error) {
	action["targetId"], action["timeoutMs"] = t.ID, t.Browser.Limit.Milliseconds()
	var answer struct{ Result json.RawMessage }
	err := t.Browser.despite(ctx, transient, func() error {
		return t.Browser.ask(ctx, BrowserRequest{Method: http.MethodPost, Path: "/act", Body: given(action)}, &answer)
	})
	if refusal, refused := errors.AsType[*rpc.Error](err); refused && badSyntax.MatchString(refusal.Message) {
		return nil, verdict.Failuref(verdict.ReasonScriptError, "browser action %s: %s", action["kind"], refusal.Message)
	}
	if err != nil {
		return nil, fmt.Errorf("browser action %s: %w", action["kind"], err)
	}
	return answer.Result, nil
}

// Read returns the object that an expression gives, which must change nothing.
func (t Tab) Read(ctx context.Context, expression string) (facts map[string]any, err error) {
	result, err := t.act(ctx, pageLost, object{"kind": "evaluate", "fn": "() => (" + expression + ")"})
	if err == nil && (json.Unmarshal(result, &facts) != nil || facts == nil) {
		return nil, rpc.Unsupported("the page gave %q for %s", result, expression)
	}
	return facts, err
}

// Evaluate returns the value of any expression, which is nil for undefined.
func (t Tab) Evaluate(ctx context.Context, expression string) (json.RawMessage, error) {
	return t.act(ctx, tabUnseen, object{"kind": "evaluate", "fn": "async () => (" + expression + "\n)"})
}

// WaitFor returns once a selector is visible.
func (t Tab) WaitFor(ctx context.Context, selector string) error {
	_, err := t.act(ctx, pageLost, object{"kind": "wait", "selector": selector})
	return err
}

// Type fills a field, and with submit presses Enter.
func (t Tab) Type(ctx context.Context, selector, text string, submit bool) error {
	_, err := t.act(ctx, tabUnseen, object{"kind": "type", "selector": selector, "text": text, "submit": submit})
	return err
}

// Problem is a warning or an error in a page's console, or an error that the page has thrown.
type Problem struct {
	Kind string `json:"kind"`
	Text string `json:"text"`
}

// Problems returns those of the page.
func (t Tab) Problems(ctx context.Context) ([]Problem, error) {
	problems := []Problem{}
	for _, source := range []struct{ path, field string }{{"/console", "messages"}, {"/errors", "errors"}} {
		var log struct {
			Messages, Errors []struct{ Type, Text, Message string }
		}
		request := BrowserRequest{Method: http.MethodGet, Path: source.path, Query: object{"targetId": t.ID, "level": "warning"}}
		if err := t.Browser.ask(ctx, request, &log, source.field); err != nil {
			return nil, err
		}
		for _, message := range log.Messages {
			problems = append(problems, Problem{"console", "[" + message.Type + "] " + message.Text})
		}
		for _, thrown := range log.Errors {
			problems = append(problems, Problem{"pageerror", thrown.Message})
		}
	}
	return problems, nil
}

// Screenshot returns the path of a new picture of the page. The Gateway turns a large one into a JPEG.
func (t Tab) Screenshot(ctx context.Context) (string, error) {
	var shot struct{ Path string }
	err := t.Browser.ask(ctx, BrowserRequest{Method: http.MethodPost, Path: "/screenshot", Body: object{"targetId": t.ID, "type": "png"}}, &shot)
	return shot.Path, err
}

// Close closes the tab.
func (t Tab) Close(ctx context.Context) error {
	return t.Browser.ask(ctx, BrowserRequest{Method: http.MethodDelete, Path: "/tabs/" + url.PathEscape(t.ID)}, new(any))
}
