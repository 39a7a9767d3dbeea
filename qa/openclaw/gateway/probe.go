package gateway

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/clawqa/clawqa/internal/pause"
	"github.com/clawqa/clawqa/qa/openclaw/rpc"
	"github.com/clawqa/clawqa/qa/verdict"
)

const (
	probeInterval = 50 * time.Millisecond
	probeLimit    = 10 * time.Second
	maxProbeBytes = 64 << 10
)

// probe is judged by a field of its body, because the Control UI answers any path with 200.
type probe struct {
	path, field string
	want        any
}

var (
	live    = probe{"/healthz", "status", "live"}
	started = probe{"/startupz", "status", "started"}
	ready   = probe{"/readyz", "ready", true}
)

func (g *Gateway) await(ctx context.Context, p probe) error {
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
			return fmt.Errorf("waiting for %s (%s): %w", p.path, seen.Error(), err)
		}
	}
}

func (g *Gateway) check(ctx context.Context, p probe) error {
	ctx, cancel := context.WithTimeout(ctx, probeLimit)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, g.info.BaseURL+p.path, nil)
	if err != nil {
		return err
	}
	response, err := g.probes.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	var body object
	text, err := io.ReadAll(io.LimitReader(response.Body, maxProbeBytes))
	if err != nil {
		return err
	}
	if response.StatusCode == http.StatusOK {
		if err := rpc.Decode(p.path, text, &body, p.field); err != nil {
			return err
		}
	} else if json.Unmarshal(text, &body) != nil {
		return fmt.Errorf("it answers %s with no JSON", response.Status)
	}
	if body[p.field] != p.want {
		return fmt.Errorf("it answers %v", body)
	}
	return nil
}
