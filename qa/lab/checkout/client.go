package checkout

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/clawqa/clawqa/qa/scenario/catalog"
)

// maxListingBytes leaves room for base64 and the files' names.
const maxListingBytes = 2 * catalog.MaxTotalBytes

// ErrUnreachable means that the server gave no answer. It may still be starting.
var ErrUnreachable = errors.New("the checkout's pod does not answer")

// Client calls Serve in another pod.
type Client struct {
	// Address is the server's host:port.
	Address string
	TLS     *tls.Config
}

// Scenarios runs the package's Scenarios function on the server's checkout. The server's refusal is a *verdict.Failure.
func (c Client) Scenarios(ctx context.Context, under string) ([]catalog.File, error) {
	var answer listing
	err := c.get(ctx, "scenarios?path="+url.QueryEscape(under), func(response *http.Response) error {
		return json.NewDecoder(io.LimitReader(response.Body, maxListingBytes)).Decode(&answer)
	})
	if err == nil && answer.Failure != nil {
		return nil, answer.Failure
	}
	return answer.Files, err
}

// Download makes dir a copy of the server's checkout. After ErrUnreachable, it has written nothing.
func (c Client) Download(ctx context.Context, dir string) error {
	return c.get(ctx, "snapshot", func(response *http.Response) error { return Unpack(response.Body, dir) })
}

func (c Client) get(ctx context.Context, what string, read func(*http.Response) error) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "https://"+c.Address+"/v1/"+what, nil)
	if err != nil {
		return err
	}
	transport := &http.Transport{TLSClientConfig: c.TLS, DisableKeepAlives: true, DialContext: (&net.Dialer{Timeout: 3 * time.Second}).DialContext}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrUnreachable, err)
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the checkout's pod answers %s", response.Status)
	}
	return read(response)
}
