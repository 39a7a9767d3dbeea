package gateway

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/clawqa/clawqa/internal/pause"
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/openclaw/client"
	"github.com/clawqa/clawqa/qa/verdict"
)

const (
	probeInterval = 50 * time.Millisecond
	probeLimit    = 10 * time.Second
	maxProbeBytes = 64 << 10
)

func (g *Gateway) await(ctx context.Context, p openclaw.Probe) error {
	var seen error
	for {
		err := g.check(ctx, p)
		if err == nil || verdict.IsFailure(err) {
			return err
		}
		if seen == nil || ctx.Err() == nil {
			seen = err
		}
		if err := pause.For(ctx, probeInterval); err != nil {
			return fmt.Errorf("waiting for %s (%s): %w", p.Path, seen.Error(), err)
		}
	}
}

func (g *Gateway) check(ctx context.Context, p openclaw.Probe) error {
	ctx, cancel := context.WithTimeout(ctx, probeLimit)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, g.info.BaseURL+p.Path, nil)
	if err != nil {
		return err
	}
	response, err := g.probes.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	text, err := io.ReadAll(io.LimitReader(response.Body, maxProbeBytes))
	if err != nil {
		return err
	}
	return client.CheckProbe(p, response.StatusCode, text)
}

// AsksForSecret says whether the user's Gateway refuses a caller who has none. A lab's always has a token, so the config's word
// is taken where it turns that off.
func (g *Gateway) AsksForSecret(ctx context.Context) (bool, error) {
	if objectAt(g.Own().Written, "gateway", "auth")["mode"] == "none" {
		return false, nil
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, g.info.BaseURL+"/tools/invoke", strings.NewReader(`{"tool": "sessions_list"}`))
	if err != nil {
		return false, err
	}
	response, err := g.probes.Do(request)
	if err != nil {
		return false, err
	}
	return response.StatusCode == http.StatusUnauthorized, response.Body.Close()
}
