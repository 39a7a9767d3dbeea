// Package convex is the client of OpenClaw's Convex credential broker. No call retries or sleeps: each is one
// attempt within the HTTP timeout, so that a controller can store its progress between them.
package convex

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"net/http"
	"strings"
	"time"
	"unicode"

	"github.com/clawqa/clawqa/internal/redact"
)

const (
	maxReplyBytes   = 1 << 20
	maxMessageRunes = 300
)

// Client calls one broker in one role. It is safe for concurrent use.
type Client struct {
	settings Settings
	http     *http.Client
}

// New returns a client. A nil transport means http.DefaultTransport.
func New(settings Settings, transport http.RoundTripper) *Client {
	return &Client{settings, &http.Client{
		Transport: transport,
		// A redirect would carry the body, with its token or payload, to an address that the operator did not choose.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// Settings returns what the client was made with.
func (c *Client) Settings() Settings { return c.settings }

type call struct {
	path    string
	request map[string]any
	// reply receives the body. Where it is nil, an empty 2xx counts as success too.
	reply any
	// limit replaces maxReplyBytes.
	limit int
	// secrets are those of the request, which the broker's message may repeat.
	secrets []string
}

func (c *Client) do(ctx context.Context, call call) error {
	failed := c.exchange(ctx, call)
	if failed == nil {
		return nil
	}
	redactor := redact.New(append(call.secrets, c.settings.Secret.Reveal())...)
	failed.Call, failed.Code, failed.Message = call.path, oneLine(redactor, failed.Code), oneLine(redactor, failed.Message)
	return failed
}

func oneLine(redactor *redact.Redactor, text string) string {
	words := strings.FieldsFunc(redactor.String(text), func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) })
	return fmt.Sprintf("%.*s", maxMessageRunes, strings.Join(words, " "))
}

func (c *Client) exchange(ctx context.Context, call call) *Error {
	if err := ctx.Err(); err != nil {
		return &Error{Message: err.Error(), Transient: true}
	}
	ctx, cancel := context.WithTimeoutCause(ctx, c.settings.HTTPTimeout, fmt.Errorf("no answer within %s", c.settings.HTTPTimeout))
	defer cancel()
	body, _ := json.Marshal(call.request) // Requests hold only strings, numbers and valid JSON.
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.settings.BaseURL+"/"+call.path, bytes.NewReader(body))
	if err != nil {
		return &Error{Message: err.Error()}
	}
	request.Header.Set("Authorization", "Bearer "+c.settings.Secret.Reveal())
	request.Header.Set("Content-Type", "application/json")
	response, err := c.http.Do(request)
	if err != nil {
		return connectionError(ctx, err)
	}
	defer response.Body.Close()

	limit := call.limit
	if limit == 0 {
		limit = maxReplyBytes
	}
	if body, err = io.ReadAll(io.LimitReader(response.Body, int64(limit)+1)); err != nil {
		return connectionError(ctx, err)
	}
	if len(body) > limit {
		return unusable(response.StatusCode, fmt.Sprintf("the reply is larger than the limit of %d bytes", limit))
	}
	return readReply(response.StatusCode, body, call.reply)
}

func connectionError(ctx context.Context, err error) *Error {
	var (
		network     *net.OpError
		certificate *tls.CertificateVerificationError
	)
	failed := &Error{Transient: true, MayHaveArrived: true}
	switch {
	case errors.As(err, &network):
		failed.Message, failed.MayHaveArrived = network.Error(), network.Op != "dial" && network.Op != "proxyconnect"
	case errors.As(err, &certificate):
		failed.Message, failed.MayHaveArrived = certificate.Error(), false
	case ctx.Err() != nil:
		failed.Message = context.Cause(ctx).Error()
	default:
		// net/http quotes the bytes of a malformed reply, which may be those of a payload.
		failed.Message = "the connection ended without a complete HTTP reply"
	}
	return failed
}

// readReply looks at the body first, because pool and lease errors come with HTTP 200.
// It drops the JSON parser's errors, which can quote a payload.
func readReply(status int, body []byte, reply any) *Error {
	var envelope struct {
		Status, Code, Message string
		RetryAfterMs          any
	}
	var mistyped *json.UnmarshalTypeError
	if err := json.Unmarshal(body, &envelope); err != nil && !errors.As(err, &mistyped) {
		envelope.Status = ""
	}
	switch {
	case envelope.Status == "error" && strings.TrimSpace(envelope.Code) != "":
		return &Error{Code: envelope.Code, Message: envelope.Message, RetryAfter: milliseconds(envelope.RetryAfterMs, 0)}
	case status/100 == 3:
		return unusable(status, "redirects are not followed; check "+EnvSiteURL)
	case status/100 != 2:
		return unusable(status, "the reply is not a broker's")
	case reply == nil && (envelope.Status == "ok" || len(bytes.TrimSpace(body)) == 0):
		return nil
	case envelope.Status != "ok" || json.Unmarshal(body, reply) != nil:
		return unusable(status, "the reply is not the JSON that a broker sends")
	}
	return nil
}

func unusable(status int, why string) *Error {
	return &Error{Message: fmt.Sprintf("HTTP %d: %s", status, why), Transient: status >= 500, MayHaveArrived: true}
}

// milliseconds reads a duration that a reply may leave out.
func milliseconds(value any, fallback time.Duration) time.Duration {
	if ms, _ := value.(float64); ms >= 1 {
		return time.Duration(min(ms, math.MaxInt32)) * time.Millisecond
	}
	return fallback
}
