// Package provider is the registry of model providers. Shared code asks it what a mode can do and never branches on a mode's name.
package provider

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/internal/nodepkg"
)

// DefaultMode is the mode of a suite that names none.
const DefaultMode = "mock-openai"

// Settings are a suite's spec.provider.
type Settings = v1alpha1.Provider

// Provider is one way of giving the Gateway a model. What Lookup returns has no settings yet.
type Provider interface {
	// Mode is the name that a suite gives in spec.provider.mode.
	Mode() string
	// With returns the provider under these settings, or says what is wrong with them.
	With(settings Settings) (Provider, error)
	Models() Models
	Capabilities() Capabilities
	// Keys lists the API keys that a lab needs.
	Keys() []Key
	// Packages lists the npm packages that the server runs.
	Packages() []nodepkg.Package
	// GatewayConfig returns the part of openclaw.json that points the Gateway at this provider and chooses
	// its default models. baseURL is the server's root as the Gateway sees it, without /v1.
	GatewayConfig(baseURL string) map[string]any
	// NewServer returns a fresh server, which Control drives. It checks no credentials: whoever exposes it
	// decides who may call what.
	NewServer(packages nodepkg.Store) Server
	// IsModelPath reports whether the Gateway may request this URL path. All other paths are for the runner and its
	// flows.
	IsModelPath(path string) bool
}

// StandIn is the optional part of a Provider that can answer in the place of the user's own providers.
type StandIn interface {
	// Endpoint returns the URL below baseURL at which the server speaks a wire format, or "". The name of the format is
	// the Gateway's.
	Endpoint(baseURL, format string) string
}

// CatalogMock is a Provider whose default models have other names in OpenClaw's later scenario files.
type CatalogMock interface {
	ForLaterCatalog() Provider
}

// Server is what runs in a lab's provider pod.
type Server interface {
	http.Handler
	Close() error
}

// Models are the defaults of a provider, each as provider/model.
type Models struct {
	Primary   string
	Alternate string
}

// Capabilities say what scenarios and reports may assume of a provider.
type Capabilities struct {
	// Live is true if a real model gives every answer.
	Live bool
	// Public is true if that model is a service on the internet, and not a local server.
	Public bool
	// Upstream is true if the server may ask a model outside the lab, and so needs egress and time.
	Upstream bool
	// Journal is true if the server lists its requests under /debug, so that flows get env.mock.
	Journal bool
	// Traced is true if the server gives a verdict.Trace of its latest requests at /debug/trace, and
	// serves Control.Misses and Control.Sabotage.
	Traced bool
	// Managed is true if the server waits for Control.Start, and keeps an Account.
	Managed bool
	// Steady is true if the server never drops a connection on purpose.
	Steady bool
}

// Key is one vendor's API key.
type Key struct {
	Vendor string
	// Name is its name in the Secret, or in the environment.
	Name string
	// Staged is true if it becomes the Gateway's auth profile. Any other never reaches the Gateway.
	Staged bool
}

var registry = map[string]Provider{}

// Register adds a provider. Call it from an init function; a mode registered twice panics.
func Register(p Provider) {
	if _, taken := registry[p.Mode()]; taken {
		panic("provider mode registered twice: " + p.Mode())
	}
	registry[p.Mode()] = p
}

// Modes lists the registered modes in order.
func Modes() []string { return slices.Sorted(maps.Keys(registry)) }

// Lookup returns the provider of a mode, or an error that lists the known modes.
func Lookup(mode string) (Provider, error) {
	p, ok := registry[mode]
	if !ok {
		return nil, fmt.Errorf("unknown provider mode %q (known: %s)", mode, strings.Join(Modes(), ", "))
	}
	return p, nil
}

// Open returns the provider that the settings describe.
func Open(settings Settings) (Provider, error) {
	p, err := Lookup(cmp.Or(settings.Mode, DefaultMode))
	if err != nil {
		return nil, err
	}
	if p, err = p.With(settings); err != nil {
		return nil, fmt.Errorf("spec.provider.%w", err)
	}
	return p, nil
}

// Only returns an error if the settings have a field besides mode and the given ones, since ignoring it would test a
// different model than the user meant. user names the mode in the error, which starts with the field's name.
func Only(settings Settings, user string, fields ...string) error {
	var set map[string]json.RawMessage
	data, err := json.Marshal(settings)
	if err == nil {
		err = json.Unmarshal(data, &set)
	}
	for _, field := range slices.Sorted(maps.Keys(set)) {
		if field != "mode" && !slices.Contains(fields, field) {
			return fmt.Errorf("%s does not apply to %s", field, user)
		}
	}
	return err
}
