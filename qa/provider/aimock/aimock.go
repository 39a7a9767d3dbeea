// Package aimock runs the AIMock server, which answers from fixtures. Importing it registers the provider mode aimock.
package aimock

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/clawqa/clawqa/internal/nodepkg"
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/provider"
	"github.com/clawqa/clawqa/qa/provider/upstream"
)

// Mode is this provider's name in the registry.
const Mode = "aimock"

const maxLatency = 30 * time.Second

var npmPackage = nodepkg.Package{Name: "@copilotkit/aimock", Version: "1.44.0"}

var modelPaths = []string{
	"/v1/responses", "/v1/chat/completions", "/v1/messages", "/v1/models",
	"/v1/embeddings", "/v1/images/generations", "/v1/audio/transcriptions",
}

func init() { provider.Register(aimock{}) }

type aimock struct {
	settings provider.Settings
	service  upstream.Service
}

func (aimock) Mode() string { return Mode }

func (aimock) With(settings provider.Settings) (provider.Provider, error) { return open(settings) }

func open(settings provider.Settings) (a aimock, err error) {
	if !settings.Record {
		if err := provider.Only(settings, Mode+" without record", "model", "alternateModel", "api", "fixtures", "chaos"); err != nil {
			return a, err
		}
		if settings.Model == "" {
			settings.Model, settings.API = Mode+"/gpt-5.5", cmp.Or(settings.API, upstream.Responses)
			settings.AlternateModel = cmp.Or(settings.AlternateModel, settings.Model+"-alt")
		}
	}
	chaos := settings.Chaos
	if percents := []int32{chaos.ErrorPercent, chaos.MalformedPercent, chaos.RateLimitPercent, chaos.DisconnectPercent}; slices.Min(percents) < 0 || slices.Max(percents) > 100 {
		return a, errors.New("chaos must give each percentage between 0 and 100")
	}
	if chaos.Latency != nil && (chaos.Latency.Duration < 0 || chaos.Latency.Duration > maxLatency) {
		return a, errors.New("chaos.latency must be between 0s and " + maxLatency.String())
	}
	a.settings = settings
	if a.service, err = upstream.Resolve(settings); err == nil && settings.Record {
		err = a.service.Located()
	}
	return a, err
}

func (a aimock) Models() provider.Models { return a.service.Models }

func (a aimock) Capabilities() provider.Capabilities {
	return provider.Capabilities{Upstream: a.settings.Record, Journal: true, Managed: true}
}

func (a aimock) Keys() []provider.Key {
	if !a.settings.Record {
		return nil
	}
	return a.service.Keys(false)
}

func (aimock) Packages() []nodepkg.Package { return []nodepkg.Package{npmPackage} }

func (aimock) IsModelPath(path string) bool { return slices.Contains(modelPaths, path) }

func (a aimock) GatewayConfig(baseURL string) map[string]any {
	endpoints := map[string]openclaw.Endpoint{}
	for name, vendor := range a.service.Vendors {
		endpoints[name] = vendor.Endpoint(baseURL, provider.PlaceholderKey)
	}
	models := a.service.Models
	if models.Alternate == models.Primary {
		return openclaw.ModelsConfig(endpoints, models.Primary)
	}
	return openclaw.ModelsConfig(endpoints, models.Primary, models.Alternate)
}

func (aimock) NewServer(packages nodepkg.Store) provider.Server {
	return provider.Managed(func(ctx context.Context, setup provider.Setup) (provider.Backend, error) {
		return Start(ctx, packages, setup)
	})
}
