package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/clawqa/clawqa/internal/pause"
	"github.com/clawqa/clawqa/internal/redact"
	"github.com/clawqa/clawqa/qa/credential"
	"github.com/clawqa/clawqa/qa/transport"
)

const (
	// maxRateLimitWait is how long, in all, a rate limit may defer one request.
	maxRateLimitWait = time.Minute
	// MaxAnswerBytes bounds one answer of a service.
	MaxAnswerBytes = 16 << 20
)

// Link carries a driver's requests. It waits out rate limits, and masks the credential in every error.
type Link struct {
	Credential credential.Credential
	// Endpoint, unless empty, replaces the service's origin. It does not end in a slash.
	Endpoint string
	Pace     Pace

	classify func(error) error
	writes   *transport.Writes
	redactor *redact.Redactor
	pool     *http.Transport
}

func (l ServiceSpec) link(options transport.Options) (*Link, error) {
	if options.Credential.Kind() != l.Channel {
		return nil, fmt.Errorf("it needs a credential of kind %s", l.Channel)
	}
	if options.Endpoint != "" && !isSecureEndpoint(options.Endpoint) {
		return nil, errors.New("transport.endpoint gets the credential, so it must be an https:// URL, or http:// on loopback, with no user or query")
	}
	return &Link{
		Credential: options.Credential, Endpoint: strings.TrimRight(options.Endpoint, "/"), Pace: cmp.Or(l.Pace, defaultPace),
		classify: l.Classify, writes: options.Writes, redactor: redact.New(options.Credential.SecretValues()...),
		pool: http.DefaultTransport.(*http.Transport).Clone(),
	}, nil
}

func isSecureEndpoint(endpoint string) bool {
	u, err := url.Parse(endpoint)
	return err == nil && u.Hostname() != "" && u.User == nil && !strings.ContainsAny(endpoint, "?#") &&
		(u.Scheme == "https" || u.Scheme == "http" && credential.IsLoopback(u.Hostname()))
}

// Client follows no redirect, which would repeat a write and show its token to another host.
func (l *Link) Client() *http.Client {
	return &http.Client{Transport: bounded{l.pool}, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
}

type bounded struct{ http.RoundTripper }

func (b bounded) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := b.RoundTripper.RoundTrip(request)
	if err == nil && response.StatusCode != http.StatusSwitchingProtocols {
		response.Body = http.MaxBytesReader(nil, response.Body, MaxAnswerBytes)
	}
	return response, err
}

// refusal is an answer that says that a request had no effect.
type refusal struct {
	error
	// retryAfter is zero unless the cause is a rate limit.
	retryAfter time.Duration
}

func (refusal) Is(target error) bool { return target == transport.ErrNotApplied }

// Refused marks an error after which a request has surely had no effect, and which a second try would meet again.
func Refused(err error) error { return refusal{error: err} }

// Limited marks a rate limit's refusal. If the service named no time, the request waits a second.
func Limited(err error, retryAfter time.Duration) error {
	return refusal{err, cmp.Or(max(retryAfter, 0), time.Second)}
}

// ByStatus classifies an error by its HTTP status. A server's fault says nothing of the outcome.
func ByStatus(err error, status int, retryAfter time.Duration) error {
	switch {
	case status == http.StatusTooManyRequests:
		return Limited(err, retryAfter)
	case status/100 == 4 && status != http.StatusRequestTimeout:
		return Refused(err)
	}
	return err
}

// Ask makes a request that changes nothing.
func Ask[T any](ctx context.Context, l *Link, what string, request func(context.Context) (T, error)) (answer T, err error) {
	err = retryRateLimited(ctx, func() (err error) {
		limited, cancel := context.WithTimeout(ctx, l.Pace.Answer)
		defer cancel()
		if answer, err = request(limited); err != nil && limited.Err() != nil && ctx.Err() == nil {
			return fmt.Errorf("the server did not answer within %s", l.Pace.Answer)
		}
		return l.sanitize(err)
	})
	if err != nil {
		// After a field's name and a colon, the redactor would take the cause for a token.
		err = fmt.Errorf("cannot %s (%w)", what, err)
	}
	return answer, err
}

// Write sends through Writes.Do. It repeats a request only after a rate limit has refused it.
func (l *Link) Write(ctx context.Context, name string, send func(context.Context) error) error {
	return retryRateLimited(ctx, func() error { return l.writes.Do(ctx, name, l.sanitizing(send)) })
}

// Undo is Write for the removal of a fixture.
func (l *Link) Undo(ctx context.Context, name string, send func(context.Context) error) error {
	return retryRateLimited(ctx, func() error { return l.writes.Undo(ctx, name, l.sanitizing(send)) })
}

func (l *Link) sanitizing(send func(context.Context) error) func(context.Context) error {
	return func(ctx context.Context) error {
		err := send(ctx)
		if network, ok := errors.AsType[*net.OpError](err); ok && network.Op == "dial" {
			err = Refused(err)
		}
		return l.sanitize(err)
	}
}

// sanitize returns an error with err's redacted text, and whether it was a refusal. It drops err itself, which may hold
// the whole request.
func (l *Link) sanitize(err error) error {
	if err == nil {
		return nil
	}
	if l.classify != nil {
		err = l.classify(err)
	}
	masked := errors.New(l.redactor.String(err.Error()))
	if refused, ok := errors.AsType[refusal](err); ok {
		return refusal{masked, refused.retryAfter}
	}
	return masked
}

func retryRateLimited(ctx context.Context, try func() error) error {
	for waited := time.Duration(0); ; {
		err := try()
		refused, _ := errors.AsType[refusal](err)
		if refused.retryAfter == 0 {
			return err
		}
		if refused.retryAfter > maxRateLimitWait-waited {
			return Refused(fmt.Errorf("the rate limit lasts longer than %s: %w", maxRateLimitWait, err))
		}
		waited += refused.retryAfter
		if cause := pause.For(ctx, refused.retryAfter); cause != nil {
			return fmt.Errorf("%w: %w", cause, err)
		}
	}
}
