package crabline

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/clawqa/clawqa/internal/httpx"
	"github.com/clawqa/clawqa/qa/transport/crabline/server"
)

// answerLimit is far above the time for which the server holds a poll.
const answerLimit = time.Minute

// maxAnswerBytes has room for a page of events that carry media.
const maxAnswerBytes = 256 << 20

// control calls one of the server's own routes, and decodes the answer into result.
func (a *adapter) control(ctx context.Context, method, path string, body []byte, result any) error {
	ctx, cancel := context.WithTimeoutCause(ctx, answerLimit, fmt.Errorf("no answer within %s", answerLimit))
	defer cancel()
	peer := a.options.Server
	answer, err := httpx.Call(ctx, peer.Client(), method, strings.TrimSuffix(peer.URL.String(), "/")+path, body, maxAnswerBytes)
	if err != nil {
		return fmt.Errorf("call the Crabline server: %w", err)
	}
	return json.Unmarshal(answer, result)
}

// exchange returns the body of a successful answer.
func exchange(client *http.Client, request *http.Request) ([]byte, error) {
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode/100 != 2 {
		err = fmt.Errorf("%s: %s", response.Status, bytes.TrimSpace(answer))
	}
	return answer, err
}

// inbound posts to Crabline's admin ingress, and returns its answer. It leaves out empty strings, which some servers refuse.
func (a *adapter) inbound(ctx context.Context, fields object) (gjson.Result, error) {
	for name, value := range fields {
		if value == "" {
			delete(fields, name)
		}
	}
	body, err := json.Marshal(fields)
	if err != nil {
		return gjson.Result{}, err
	}
	var raw json.RawMessage
	if err := a.control(ctx, http.MethodPost, server.InboundPath, body, &raw); err != nil {
		return gjson.Result{}, err
	}
	answer := gjson.ParseBytes(raw)
	if answer.Get("ok").Type == gjson.False {
		return answer, fmt.Errorf("the Crabline server refused the message: %s", answer.Raw)
	}
	return answer, nil
}

// event is one of the server's, with its JSON ready to be read by path.
type event struct {
	server.Event
}

func (e event) body(path string) string   { return gjson.GetBytes(e.Body, path).String() }
func (e event) answer(path string) string { return gjson.GetBytes(e.Answer, path).String() }

// is reports whether the event has the type, and a path with that ending.
func (e event) is(eventType, ending string) bool {
	return e.Type == eventType && strings.HasSuffix(e.Path, ending)
}

// follow observes each of the server's events once and in order, until ctx ends or the server fails.
func (a *adapter) follow(ctx context.Context) {
	for from := 0; ; {
		var events []event
		if err := a.control(ctx, http.MethodGet, fmt.Sprintf("%s?from=%d", server.EventsPath, from), nil, &events); err != nil {
			if ctx.Err() == nil {
				a.Fail(err)
			}
			return
		}
		for _, event := range events {
			a.channel.observe(a, event)
		}
		from += len(events)
		a.progress.observed(from)
	}
}

// Sync implements remote.Driver.
func (a *adapter) Sync(ctx context.Context) error {
	var events int
	if err := a.control(ctx, http.MethodPost, server.FlushPath, nil, &events); err != nil {
		return err
	}
	return a.progress.waitObserved(ctx, events)
}
