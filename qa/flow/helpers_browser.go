package flow

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/clawqa/clawqa/qa/openclaw/client"
	"github.com/clawqa/clawqa/qa/verdict"
)

func init() {
	register("Browser",
		helper{name: "browserRequest", signature: "(env, request)", fn: (*session).browserRequest,
			doc: "One call of the Gateway's browser control API, through `browser.request`."},
		helper{name: "browserOpenTab", signature: "(env, tab)", fn: (*session).openTab,
			doc: "Opens `url` and returns the tab, with its `targetId`. Tabs are closed after the flow; a failure first keeps a screenshot of each."},
		helper{name: "browserSnapshot", signature: "(env, options)", fn: (*session).browserSnapshot, doc: "The page's accessibility snapshot, with refs to act on."},
		helper{name: "browserAct", signature: "(env, action)", fn: (*session).browserAct, doc: "Performs `request`, such as `{kind: click, ref, targetId}`."},
		helper{name: "waitForBrowserReady", signature: "(env, options)", fn: (*session).waitForBrowser, doc: "Waits (20000) until the Gateway reaches its browser."},
	)
}

const browserTimeout millis = 20_000

const maxScreenshots = 3

// page is a tab that the flow opened.
type page struct{ targetID, profile string }

type browserOptions struct {
	Profile   string `json:"profile"`
	TimeoutMs millis `json:"timeoutMs"`
}

// browser remembers the tabs that it opens. Its calls outlast the time that the Gateway gets for them.
func (s *session) browser(options browserOptions) client.Browser {
	limit := options.TimeoutMs.or(browserTimeout)
	return client.Browser{Client: s.client(limit + 10*time.Second), Profile: options.Profile, Limit: limit, Opened: func(tab, profile string) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.pages = append(s.pages, page{tab, profile})
	}}
}

type browserCall struct {
	browserOptions
	client.BrowserRequest
}

func (s *session) browserRequest(ctx context.Context, _ unused, call browserCall) (json.RawMessage, error) {
	if call.Method == "" || call.Path == "" {
		return nil, mistake("browserRequest needs method and path")
	}
	return s.browser(call.browserOptions).Request(ctx, call.BrowserRequest)
}

type newTab struct {
	browserOptions
	URL string `json:"url"`
}

var errNoURL = mistake("a url is needed to open a page")

func (s *session) openTab(ctx context.Context, _ unused, tab newTab) (json.RawMessage, error) {
	if tab.URL == "" {
		return nil, errNoURL
	}
	return s.browser(tab.browserOptions).Open(ctx, tab.URL)
}

func (s *session) browserSnapshot(ctx context.Context, _ unused, options struct {
	browserOptions
	TargetID    any `json:"targetId"`
	Format      any `json:"format"`
	Limit       any `json:"limit"`
	Interactive any `json:"interactive"`
	Compact     any `json:"compact"`
	Depth       any `json:"depth"`
	Selector    any `json:"selector"`
	Frame       any `json:"frame"`
	Labels      any `json:"labels"`
	Mode        any `json:"mode"`
	MaxChars    any `json:"maxChars"`
},
) (json.RawMessage, error) {
	query := params{
		"targetId": options.TargetID, "format": cmp.Or[any](options.Format, "ai"), "limit": options.Limit, "interactive": options.Interactive,
		"compact": options.Compact, "depth": options.Depth, "selector": options.Selector, "frame": options.Frame,
		"labels": options.Labels, "mode": options.Mode, "maxChars": options.MaxChars,
	}
	return s.browser(options.browserOptions).Snapshot(ctx, query)
}

type browserAction struct {
	browserOptions
	Request params `json:"request"`
}

func (s *session) browserAct(ctx context.Context, _ unused, action browserAction) (json.RawMessage, error) {
	if action.Request["kind"] == nil {
		return nil, mistake("browserAct needs a request with a kind")
	}
	return s.browser(action.browserOptions).Act(ctx, action.Request)
}

type browserWait struct {
	browserOptions
	IntervalMs millis `json:"intervalMs"`
}

func (s *session) waitForBrowser(ctx context.Context, _ unused, options browserWait) (status params, err error) {
	err = poll(ctx, options.TimeoutMs.or(browserTimeout), options.IntervalMs.or(250), "the browser to be ready", func(ctx context.Context) (err error) {
		var ready bool
		if status, ready, err = s.browser(options.browserOptions).Status(ctx); err != nil {
			return keepWaiting(err)
		}
		if !ready {
			return notYet("its status is " + s.excerpt(compactJSON(status)))
		}
		return nil
	})
	return status, verdict.WithReason(ctx, verdict.ReasonRunnerFault, err)
}

// closePages closes the flow's tabs, so that none shows in the next scenario. If the flow failed with
// outcome, it first keeps screenshots of the newest.
func (s *session) closePages(ctx context.Context, outcome error) {
	s.mu.Lock()
	pages := slices.Clone(s.pages)
	s.mu.Unlock()
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	phase, _ := classify(outcome)
	for i, page := range slices.Backward(pages) {
		if ctx.Err() != nil {
			return
		}
		tab := client.Tab{Browser: s.browser(browserOptions{Profile: page.profile}), ID: page.targetID}
		if phase == verdict.Failed && len(pages)-i <= maxScreenshots {
			if err := s.keepScreenshot(ctx, tab, fmt.Sprintf("screenshot-%d", i+1)); err != nil {
				s.record.note(fmt.Sprintf("no screenshot of tab %d: %v", i+1, err))
			}
		}
		// The flow may have closed the tab itself.
		_ = tab.Close(ctx)
	}
}

func (s *session) keepScreenshot(ctx context.Context, tab client.Tab, name string) error {
	path, err := tab.Screenshot(ctx)
	if err != nil {
		return err
	}
	data, err := s.files.ReadFile(path)
	if err != nil {
		return nodeError("open", path, err)
	}
	// Anything but an image would be evidence that nothing redacts.
	extension, ok := map[string]string{"image/png": ".png", "image/jpeg": ".jpg"}[http.DetectContentType(data)]
	if !ok {
		return fmt.Errorf("%s is not an image", path)
	}
	s.record.keep(name+extension, data)
	return nil
}
