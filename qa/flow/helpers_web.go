package flow

import (
	"context"
	"fmt"
	"strings"

	"github.com/clawqa/clawqa/qa/openclaw/client"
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

func (s *session) tab(page onPage) (client.Tab, error) {
	if page.PageID == "" {
		return client.Tab{}, mistake("pageId is missing: pass the one that webOpenPage returned")
	}
	return client.Tab{Browser: s.browser(browserOptions{TimeoutMs: page.TimeoutMs}), ID: page.PageID}, nil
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
	if want.URL == "" {
		return nil, errNoURL
	}
	tab, err := s.browser(browserOptions{TimeoutMs: want.TimeoutMs}).OpenTab(ctx, want.URL, want.Viewport)
	if err != nil {
		return nil, err
	}
	return tab.Read(ctx, "{pageId: "+compactJSON(tab.ID)+", url: location.href, title: document.title}")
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
	tab, err := s.tab(want.onPage)
	if err != nil {
		return nil, err
	}
	if want.Selector != "" {
		if err := tab.WaitFor(ctx, want.Selector); err != nil {
			return nil, fmt.Errorf("waiting for selector %s: %w", want.Selector, err)
		}
	}
	if want.Text == "" {
		return params{"ok": true}, nil
	}
	return params{"ok": true}, poll(ctx, want.TimeoutMs.or(browserTimeout), 5*pollInterval, fmt.Sprintf("the page to show %q", want.Text), func(ctx context.Context) error {
		facts, err := tab.Read(ctx, "{text: "+pageText+"}")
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
	tab, err := s.tab(input.onPage)
	if err != nil {
		return nil, err
	}
	return params{"ok": true}, tab.Type(ctx, input.Selector, input.Text, input.Submit)
}

type pageSnapshot struct {
	onPage
	MaxChars int `json:"maxChars"`
}

func (s *session) snapshotPage(ctx context.Context, want pageSnapshot) (params, error) {
	tab, err := s.tab(want.onPage)
	if err != nil {
		return nil, err
	}
	text := pageText
	if want.MaxChars > 0 {
		text += fmt.Sprintf(".slice(0, %d)", want.MaxChars)
	}
	facts, err := tab.Read(ctx, "{url: location.href, title: document.title, text: "+text+"}")
	if err != nil {
		return nil, err
	}
	facts["diagnostics"], err = tab.Problems(ctx)
	return facts, err
}

type pageScript struct {
	onPage
	Expression string `json:"expression"`
}

func (s *session) evaluateOnPage(ctx context.Context, want pageScript) (any, error) {
	if strings.TrimSpace(want.Expression) == "" {
		return nil, mistake("webEvaluate needs an expression")
	}
	tab, err := s.tab(want.onPage)
	if err != nil {
		return nil, err
	}
	result, err := tab.Evaluate(ctx, want.Expression)
	if result == nil {
		return nil, err
	}
	return result, err
}
