package relay

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/clawqa/clawqa/internal/httpx"
	"github.com/clawqa/clawqa/qa/credential"
)

const maxAnswerBytes = 1 << 20

// Client is the runner's side of a relay.
type Client struct {
	// OnCut is told of a reply that a Forwarder lost through its own fault. It may be nil.
	OnCut func(error)

	http *http.Client
	url  string
}

// NewClient reaches the relay at an http(s):// or ws(s):// URL. A timeout on the HTTP client also limits WaitDelivered.
func NewClient(client *http.Client, baseURL string) *Client {
	if rest, found := strings.CutPrefix(baseURL, "ws"); found {
		baseURL = "http" + strings.TrimSuffix(rest, socketPath)
	}
	return &Client{http: client, url: strings.TrimSuffix(baseURL, "/")}
}

// Credential returns the relay's accounts. Every call gives the same.
func (c *Client) Credential(ctx context.Context) (credential.Credential, error) {
	payload, err := c.call(ctx, http.MethodGet, credentialPath, nil)
	if err != nil {
		return credential.Credential{}, err
	}
	return credential.FromJSON(CredentialKind, payload)
}

// WaitDelivered returns once the recipients have decrypted the messages with these ids.
func (c *Client) WaitDelivered(ctx context.Context, messageIDs ...string) error {
	for _, id := range messageIDs {
		if _, err := c.call(ctx, http.MethodGet, deliveredPath, url.Values{"id": {id}}); err != nil {
			return err
		}
	}
	return nil
}

// Disconnect cuts an account's connection, as a failing network would. It may connect again.
func (c *Client) Disconnect(ctx context.Context, phoneE164 string) error {
	_, err := c.call(ctx, http.MethodPost, disconnectPath, url.Values{"phone": {phoneE164}})
	return err
}

func (c *Client) call(ctx context.Context, method, path string, query url.Values) ([]byte, error) {
	answer, err := httpx.Call(ctx, c.http, method, c.url+path+"?"+query.Encode(), nil, maxAnswerBytes)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err // The URL may hold a phone number.
	}
	if err != nil {
		return nil, fmt.Errorf("ask the WhatsApp relay for %s: %w", path, err)
	}
	return answer, nil
}
