package flow

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"time"

	"github.com/clawqa/clawqa/internal/pause"
	"github.com/clawqa/clawqa/qa/openclaw/rpc"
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

type browserCall struct {
	browserOptions
	Method string `json:"method"`
	Path   string `json:"path"`
	Query  params `json:"query"`
	Body   params `json:"body"`
}

func browse[T any](ctx context.Context, s *session, call browserCall, fields ...string) (T, error) {
	query := map[string]string{}
	for key, value := range call.Query {
		if value != nil {
			query[key] = fmt.Sprint(value)
		}
	}
	if call.Profile != "" {
		query["profile"] = call.Profile
	}
	limit := call.TimeoutMs.or(browserTimeout)
	// The Gateway gets longer than the action, so that its account of a timeout arrives.
	request := params{"method": call.Method, "path": call.Path, "query": query, "timeoutMs": (limit + 5*time.Second).Milliseconds()}
	if call.Body != nil {
		request["body"] = call.Body
	}
	return retryTransient(ctx, browserUnseen, limit, func() (T, error) {
		return ask[T](ctx, s, limit+10*time.Second, "browser.request", request, fields...)
	})
}

// retryTransient repeats a call while the Gateway's refusal matches transient. After limit the browser or the tab is
// gone, which says nothing about the Gateway.
func retryTransient[T any](ctx context.Context, transient *regexp.Regexp, limit time.Duration, call func() (T, error)) (T, error) {
	for giveUp := time.Now().Add(limit); ; {
		answer, err := call()
		refusal, refused := errors.AsType[*CallError](err)
		if !refused || !transient.MatchString(refusal.Message) {
			return answer, err
		}
		if time.Now().After(giveUp) || pause.For(ctx, 5*pollInterval) != nil {
			return answer, withReason(ctx, verdict.ReasonRunnerFault, fmt.Errorf("the lab's browser or its tab is gone: %w", err))
		}
	}
}

// browserUnseen matches the refusal of a request whose quick probe of the browser went unanswered, as it
// does on a busy machine. The probe comes before the action, so asking again repeats nothing.
var browserUnseen = regexp.MustCompile(`profile "[^"]*" is not (running|reachable)`)

func (s *session) browserRequest(ctx context.Context, _ unused, call browserCall) (json.RawMessage, error) {
	if call.Method == "" || call.Path == "" {
		return nil, mistake("browserRequest needs method and path")
	}
	answer, err := browse[json.RawMessage](ctx, s, call)
	if err == nil && call.Path == "/tabs/open" {
		var tab struct{ TargetID string }
		if err := rpc.Decode("browser.request", answer, &tab, "targetId"); err != nil {
			return nil, err
		}
		profile, _ := call.Query["profile"].(string)
		s.mu.Lock()
		defer s.mu.Unlock()
		s.pages = append(s.pages, page{tab.TargetID, cmp.Or(call.Profile, profile)})
	}
	return answer, err
}

type newTab struct {
	browserOptions
	URL string `json:"url"`
}

func (s *session) openTab(ctx context.Context, _ unused, tab newTab) (json.RawMessage, error) {
	if tab.URL == "" {
		return nil, mistake("a url is needed to open a page")
	}
	return s.browserRequest(ctx, unused{}, browserCall{tab.browserOptions, http.MethodPost, "/tabs/open", nil, params{"url": tab.URL}})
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
	return browse[json.RawMessage](ctx, s, browserCall{options.browserOptions, http.MethodGet, "/snapshot", query, nil})
}

type browserAction struct {
	browserOptions
	Request params `json:"request"`
}

func (s *session) browserAct(ctx context.Context, _ unused, action browserAction) (json.RawMessage, error) {
	if action.Request["kind"] == nil {
		return nil, mistake("browserAct needs a request with a kind")
	}
	return browse[json.RawMessage](ctx, s, browserCall{action.browserOptions, http.MethodPost, "/act", nil, action.Request})
}

type browserWait struct {
	browserOptions
	IntervalMs millis `json:"intervalMs"`
}

func (s *session) waitForBrowser(ctx context.Context, _ unused, options browserWait) (status params, err error) {
	err = poll(ctx, options.TimeoutMs.or(browserTimeout), options.IntervalMs.or(250), "the browser to be ready", func(ctx context.Context) (err error) {
		if status, err = browse[params](ctx, s, browserCall{browserOptions: options.browserOptions, Method: http.MethodGet, Path: "/"}, "cdpReady"); err != nil {
			return keepWaiting(err)
		}
		if status["cdpReady"] != true {
			return notYet("its status is " + s.excerpt(compactJSON(status)))
		}
		return nil
	})
	return status, withReason(ctx, verdict.ReasonRunnerFault, err)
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
	for i, tab := range slices.Backward(pages) {
		if ctx.Err() != nil {
			return
		}
		options := browserOptions{Profile: tab.profile}
		if phase == verdict.Failed && len(pages)-i <= maxScreenshots {
			if err := s.keepScreenshot(ctx, tab, fmt.Sprintf("screenshot-%d", i+1)); err != nil {
				s.record.note(fmt.Sprintf("no screenshot of tab %d: %v", i+1, err))
			}
		}
		// The flow may have closed the tab itself.
		_, _ = browse[any](ctx, s, browserCall{browserOptions: options, Method: http.MethodDelete, Path: "/tabs/" + url.PathEscape(tab.targetID)})
	}
}

func (s *session) keepScreenshot(ctx context.Context, tab page, name string) error {
	shot, err := browse[struct{ Path string }](ctx, s,
		browserCall{browserOptions{Profile: tab.profile}, http.MethodPost, "/screenshot", nil, params{"targetId": tab.targetID, "type": "png"}})
	if err != nil {
		return err
	}
	data, err := s.files.ReadFile(shot.Path)
	if err != nil {
		return nodeError("open", shot.Path, err)
	}
	// The Gateway turns a large screenshot into a JPEG. Anything else would be evidence that nothing redacts.
	extension, ok := map[string]string{"image/png": ".png", "image/jpeg": ".jpg"}[http.DetectContentType(data)]
	if !ok {
		return fmt.Errorf("%s is not an image", shot.Path)
	}
	s.record.keep(name+extension, data)
	return nil
}
