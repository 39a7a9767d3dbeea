// Package frontier gives the Gateway a real model. Importing it registers the provider mode live-frontier.
package frontier

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/clawqa/clawqa/internal/nodepkg"
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/provider"
	"github.com/clawqa/clawqa/qa/provider/upstream"
)

// Mode is this provider's name in the registry.
const Mode = "live-frontier"

// gatewayGrace is added to the Gateway's timeout, so that the relay times out first and can report the cause.
const gatewayGrace = 30 * time.Second

func init() { provider.Register(frontier{}) }

type frontier struct{ service upstream.Service }

func (frontier) Mode() string { return Mode }

func (frontier) With(settings provider.Settings) (provider.Provider, error) {
	if err := provider.Only(settings, Mode, "model", "alternateModel", "secretRef", "baseURL", "api", "timeout"); err != nil {
		return nil, err
	}
	service, err := upstream.Resolve(settings)
	if err != nil {
		return nil, err
	}
	return frontier{service}, service.Located()
}

func (f frontier) Models() provider.Models { return f.service.Models }

func (f frontier) Capabilities() provider.Capabilities {
	return provider.Capabilities{Live: true, Public: f.service.Public(), Upstream: true, Managed: true}
}

func (f frontier) Keys() []provider.Key { return f.service.Keys(true) }

func (frontier) Packages() []nodepkg.Package { return nil }

func (frontier) IsModelPath(path string) bool { return strings.HasPrefix(path, upstream.Prefix) }

// GatewayConfig gives the primary model no fallback, since the evidence names it as the one that answered.
func (f frontier) GatewayConfig(baseURL string) map[string]any {
	endpoints := map[string]openclaw.Endpoint{}
	for name, vendor := range f.service.Vendors {
		endpoint := vendor.Endpoint(baseURL+upstream.Prefix+name, "")
		endpoint.TimeoutSeconds = int((f.service.Silence + gatewayGrace).Seconds())
		endpoints[name] = endpoint
	}
	return openclaw.ModelsConfig(endpoints, f.service.Models.Primary)
}

func (frontier) NewServer(nodepkg.Store) provider.Server { return provider.Managed(start) }

type backend struct{ *upstream.Relay }

func start(ctx context.Context, setup provider.Setup) (provider.Backend, error) {
	service, err := upstream.Resolve(setup.Settings)
	if err := errors.Join(err, service.Located()); err != nil {
		return nil, err
	}
	relay, err := upstream.NewRelay(ctx, service, setup.Keys)
	return backend{relay}, err
}

func (b backend) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch r.URL.Path {
	case "/debug/reset":
		provider.Answer(w, map[string]bool{"ok": true}, nil)
	case "/debug/notes":
		provider.Answer(w, []string{}, nil)
	default:
		b.Relay.ServeHTTP(w, r)
	}
}

func (b backend) Account(ctx context.Context) (provider.Account, error) {
	return provider.Account{Failure: b.Outage(ctx)}, nil
}
