package upstream

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/clawqa/clawqa/qa/verdict"
)

// stalled is how long a stream must have been idle for the Gateway's disconnect to count as the model's fault.
const stalled = 5 * time.Second

var (
	errorEvent = regexp.MustCompile(`^data: ?\{\s*("type":\s*"(error|response\.failed)"|"error":\s*[{"])`)
	lastEvent  = regexp.MustCompile(`^(event: ?|data: ?\{\s*"type":\s*")(response\.(completed|incomplete)|message_stop)` +
		`|^data: ?\[DONE\]|^data: ?\{.*"finish_reason":\s*"\w`)
	failedEvent = regexp.MustCompile(`^event: ?(error|response\.failed)\s*$`)
)

type silenceError time.Duration

func (s silenceError) Error() string { return "it sent nothing for " + time.Duration(s).String() }

// call watches one request to a model. It is both the RoundTripper and the body of the response.
type call struct {
	tracker *outageTracker
	next    http.RoundTripper
	model   string
	limit   time.Duration

	ctx      context.Context
	watchdog *time.Timer
	end      func()
	response *http.Response
	body     io.ReadCloser
	heardAt  time.Time
	readErr  error
	// line is the start of the stream's current line, or of a body that is no stream.
	line                []byte
	finished, errorNext bool
	streamError         string
}

func (c *call) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(request.Context())
	c.ctx, c.watchdog = ctx, time.AfterFunc(c.limit, func() { cancel(silenceError(c.limit)) })
	report := c.tracker.begin(c.model, c.limit)
	c.end = func() {
		c.watchdog.Stop()
		report(c.result())
		cancel(nil)
	}
	if c.response, c.readErr = c.next.RoundTrip(request.WithContext(ctx)); c.readErr != nil {
		c.end()
		return nil, c.readErr
	}
	c.body, c.response.Body, c.heardAt = c.response.Body, c, time.Now()
	return c.response, nil
}

func (c *call) isStream() bool {
	return c.response.StatusCode == http.StatusOK && strings.HasPrefix(c.response.Header.Get("Content-Type"), "text/event-stream")
}

func (c *call) Read(buffer []byte) (int, error) {
	n, err := c.body.Read(buffer)
	if c.readErr = err; n > 0 {
		c.heardAt = time.Now()
		c.watchdog.Reset(c.limit)
	}
	for part := range bytes.Lines(buffer[:n]) {
		c.line = append(c.line, part[:min(len(part), maxQuoteBytes-len(c.line))]...)
		if c.isStream() && bytes.HasSuffix(part, []byte("\n")) {
			c.readLine()
		}
	}
	return n, err
}

func (c *call) readLine() {
	if c.errorNext || errorEvent.Match(c.line) {
		c.streamError = string(c.line)
	}
	c.errorNext = failedEvent.Match(c.line)
	c.finished = c.finished || lastEvent.Match(c.line)
	c.line = c.line[:0]
}

func (c *call) Close() error {
	c.end()
	return c.body.Close()
}

func (c *call) result() callResult {
	if c.response != nil && c.isStream() {
		c.readLine()
	}
	quiet, isSilent := errors.AsType[silenceError](context.Cause(c.ctx))
	switch {
	case c.response != nil && c.response.StatusCode != http.StatusOK:
		return callResult{fault: fmt.Sprintf("answered %s: %s", c.response.Status, c.line), fatalReason: fatalReason(c.response.StatusCode)}
	case c.streamError != "":
		return callResult{fault: "sent an error: " + c.streamError}
	case c.finished:
		return callResult{answered: true}
	case isSilent:
		return callResult{fault: "gave no answer: " + quiet.Error(), fatalReason: verdict.ReasonProviderUnavailable}
	case c.ctx.Err() != nil && c.response != nil && time.Since(c.heardAt) < stalled:
		return callResult{} // The Gateway stopped a turn that was going well.
	case c.ctx.Err() != nil:
		return callResult{fault: "had not answered when the Gateway gave up"}
	case c.response == nil:
		return callResult{fault: "gave no answer: " + c.readErr.Error()}
	case c.readErr == nil:
		return callResult{} // The relay could not write to the Gateway, which has gone.
	case !errors.Is(c.readErr, io.EOF) || c.isStream():
		return callResult{fault: "broke off its answer: " + c.readErr.Error()}
	case !bytes.HasPrefix(bytes.TrimSpace(c.line), []byte("{")):
		return callResult{fault: fmt.Sprintf("answered with neither JSON nor a stream: %s", c.line), fatalReason: verdict.ReasonProviderUnavailable}
	}
	return callResult{answered: true}
}

// fatalReason is empty for a status from which the Gateway may recover, as it does from a 400 by compacting.
func fatalReason(status int) string {
	switch {
	case status == http.StatusUnauthorized, status == http.StatusPaymentRequired, status == http.StatusForbidden:
		return verdict.ReasonCredentialInvalid
	case status < http.StatusBadRequest, status == http.StatusNotFound:
		return verdict.ReasonProviderUnavailable
	}
	return ""
}
