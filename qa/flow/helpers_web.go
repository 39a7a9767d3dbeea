package flow

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
)

func init() {
	register("Browser",
		helper{name: "webOpenPage", signature: "(page)", fn: (*session).openPage, doc: "As `browserOpenTab`. Returns `{pageId, url, title}` once the page has loaded."},
		helper{name: "webWait", signature: "(wait)", check: true, fn: (*session).waitOnPage, doc: "Waits (20000) for `selector` to be visible, or for `text` in any case."},
		helper{name: "webType", signature: "(input)", fn: (*session).typeOnPage, doc: "Fills `selector` with `text`, and with `submit` presses Enter."},
		helper{name: "webSnapshot", signature: "(page)", fn: (*session).snapshotPage,
			doc: "`{url, title, text, diagnostics}`: the page's text up to `maxChars`, and its console warnings and errors."},
		helper{name: "webEvaluate", signature: "(script)", fn: (*session).evaluateOnPage, doc: "The value of `expression` in the page."},
	)
}

type onPage struct {
	PageID    string `json:"pageId"`
	TimeoutMs millis `json:"timeoutMs"`
}

var (
	// tabUnseen matches a refusal that comes before the action: a page that is busy loading misses the Gateway's probe.
	tabUnseen = regexp.MustCompile(`tab not found`)
	// pageLost adds the actions that a navigation cut short, or the Gateway did by connecting to the browser anew.
	pageLost = regexp.MustCompile(`(?i)tab not found|page closed before|has been closed|context was destroyed`)
	// badSyntax matches the refusal of a selector or an expression that no page could satisfy.
	badSyntax = regexp.MustCompile(`while parsing (css )?selector|is not a valid selector|Unknown engine|Invalid evaluate function|ReferenceError`)
)

// act performs one browser action on a page and returns its result.
func (s *session) act(ctx context.Context, page onPage, action params) (json.RawMessage, error) {
	return s.actDespite(ctx, tabUnseen, page, action)
}

// observe is act for an action that is safe to repeat even if it had begun.
func (s *session) observe(ctx context.Context, page onPage, action params) (json.RawMessage, error) {
	return s.actDespite(ctx, pageLost, page, action)
}

func (s *session) actDespite(ctx context.Context, transient *regexp.Regexp, page onPage, action params) (json.RawMessage, error) {
	if page.PageID == "" {
		return nil, mistake("pageId is missing: pass the one that webOpenPage returned")
	}
	limit := page.TimeoutMs.or(browserTimeout)
	action["targetId"], action["timeoutMs"] = page.PageID, limit.Milliseconds()
	answer, err := retryTransient(ctx, transient, limit, func() (struct{ Result json.RawMessage }, error) {
		return browse[struct{ Result json.RawMessage }](ctx, s, browserCall{browserOptions{TimeoutMs: page.TimeoutMs}, http.MethodPost, "/act", nil, given(action)})
	})
	if refusal, refused := errors.AsType[*CallError](err); refused && badSyntax.MatchString(refusal.Message) {
		return nil, mistake("browser action %s: %s", action["kind"], refusal.Message)
	}
	if err != nil {
		return nil, fmt.Errorf("browser action %s: %w", action["kind"], err)
	}
	return answer.Result, nil
}

func (s *session) readPage(ctx context.Context, page onPage, expression string) (facts params, err error) {
	result, err := s.observe(ctx, page, params{"kind": "evaluate", "fn": "() => (" + expression + ")"})
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(result, &facts); err != nil || facts == nil {
		return nil, unsupported("the page gave %q for %s", result, expression)
	}
	return facts, nil
}

type newPage struct {
	URL       string `json:"url"`
	TimeoutMs millis `json:"timeoutMs"`
	Viewport  params `json:"viewport"`
	// The browser is the lab's, so a page cannot choose these.
	Headless unused `json:"headless"`
	Channel  unused `json:"channel"`
	RepoRoot unused `json:"repoRoot"`
}

func (s *session) openPage(ctx context.Context, want newPage) (params, error) {
	opened, err := s.openTab(ctx, unused{}, newTab{browserOptions{TimeoutMs: want.TimeoutMs}, want.URL})
	if err != nil {
		return nil, err
	}
	var tab struct{ TargetID string }
	if err := json.Unmarshal(opened, &tab); err != nil {
		return nil, unsupported("read the opened tab: %v", err)
	}
	page := onPage{tab.TargetID, want.TimeoutMs}
	if want.Viewport != nil {
		if _, err := s.observe(ctx, page, params{"kind": "resize", "width": want.Viewport["width"], "height": want.Viewport["height"]}); err != nil {
			return nil, err
		}
	}
	if _, err := s.observe(ctx, page, params{"kind": "wait", "loadState": "domcontentloaded"}); err != nil {
		return nil, err
	}
	return s.readPage(ctx, page, "{pageId: "+compactJSON(page.PageID)+", url: location.href, title: document.title}")
}

type pageWait struct {
	onPage
	Selector string `json:"selector"`
	Text     string `json:"text"`
}

func (s *session) waitOnPage(ctx context.Context, want pageWait) (params, error) {
	if want.Selector == "" && fold(want.Text) == "" {
		return nil, mistake("webWait needs selector or text")
	}
	if want.Selector != "" {
		if _, err := s.observe(ctx, want.onPage, params{"kind": "wait", "selector": want.Selector}); err != nil {
			return nil, fmt.Errorf("waiting for selector %s: %w", want.Selector, err)
		}
	}
	if want.Text == "" {
		return params{"ok": true}, nil
	}
	return params{"ok": true}, poll(ctx, want.TimeoutMs.or(browserTimeout), 5*pollInterval, fmt.Sprintf("the page to show %q", want.Text), func(ctx context.Context) error {
		facts, err := s.readPage(ctx, want.onPage, "{text: "+pageText+"}")
		if text, _ := facts["text"].(string); err == nil && !strings.Contains(fold(text), fold(want.Text)) {
			return notYet("it shows: " + s.excerpt(text))
		}
		return err
	})
}

// pageText is what a reader sees, on one line.
const pageText = `(document.body?.innerText ?? "").replace(/\s+/g, " ").trim()`

type pageInput struct {
	pageWait
	Submit bool `json:"submit"`
}

func (s *session) typeOnPage(ctx context.Context, input pageInput) (params, error) {
	if input.Selector == "" {
		return nil, mistake("webType needs a selector")
	}
	_, err := s.act(ctx, input.onPage, params{"kind": "type", "selector": input.Selector, "text": input.Text, "submit": input.Submit})
	return params{"ok": true}, err
}

type pageSnapshot struct {
	onPage
	MaxChars int `json:"maxChars"`
}

func (s *session) snapshotPage(ctx context.Context, want pageSnapshot) (params, error) {
	text := pageText
	if want.MaxChars > 0 {
		text += fmt.Sprintf(".slice(0, %d)", want.MaxChars)
	}
	facts, err := s.readPage(ctx, want.onPage, "{url: location.href, title: document.title, text: "+text+"}")
	if err != nil {
		return nil, err
	}
	type entry struct{ Type, Text, Message string }
	diagnostics := []params{}
	for _, source := range []struct{ path, field string }{{"/console", "messages"}, {"/errors", "errors"}} {
		log, err := browse[struct{ Messages, Errors []entry }](ctx, s,
			browserCall{Method: http.MethodGet, Path: source.path, Query: params{"targetId": want.PageID, "level": "warning"}}, source.field)
		if err != nil {
			return nil, err
		}
		for _, message := range log.Messages {
			diagnostics = append(diagnostics, params{"kind": "console", "text": "[" + message.Type + "] " + message.Text})
		}
		for _, thrown := range log.Errors {
			diagnostics = append(diagnostics, params{"kind": "pageerror", "text": thrown.Message})
		}
	}
	facts["diagnostics"] = diagnostics
	return facts, nil
}

type pageScript struct {
	onPage
	Expression string `json:"expression"`
}

func (s *session) evaluateOnPage(ctx context.Context, want pageScript) (any, error) {
	if strings.TrimSpace(want.Expression) == "" {
		return nil, mistake("webEvaluate needs an expression")
	}
	result, err := s.act(ctx, want.onPage, params{"kind": "evaluate", "fn": "async () => (" + want.Expression + "\n)"})
	if result == nil {
		return nil, err
	}
	return result, err
}
