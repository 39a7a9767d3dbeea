// Package mockopenai is a scripted model server that speaks OpenAI's Responses and Chat Completions, Anthropic's
// Messages and Ollama's chat. Importing it registers the provider mode mock-openai.
package mockopenai

import (
	"github.com/clawqa/clawqa/internal/nodepkg"
	"github.com/clawqa/clawqa/internal/pattern"
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/provider"
)

// Mode is this provider's name in the registry.
const Mode = provider.DefaultMode

const (
	primaryModel   = "gpt-5.5"
	alternateModel = "gpt-5.5-alt"
	laterModel     = "gpt-5.6-luna"
	imageModel     = "gpt-image-1"
)

var (
	// OpenClaw's later files name the last three.
	openAIModels    = []string{primaryModel, alternateModel, imageModel, laterModel, laterModel + "-alt", "mock-visible-fallback"}
	anthropicModels = []string{"claude-opus-4-8", "claude-sonnet-4-6"}
)

func init() { provider.Register(mock{}) }

type mock struct{ laterCatalog bool }

// ForLaterCatalog implements provider.CatalogMock.
func (mock) ForLaterCatalog() provider.Provider { return mock{laterCatalog: true} }

func (mock) Mode() string { return Mode }

func (m mock) With(settings provider.Settings) (provider.Provider, error) {
	return m, provider.Only(settings, Mode)
}

func (m mock) Models() provider.Models {
	if m.laterCatalog {
		return provider.Models{Primary: Mode + "/" + laterModel, Alternate: Mode + "/" + laterModel + "-alt"}
	}
	return provider.Models{Primary: Mode + "/" + primaryModel, Alternate: Mode + "/" + alternateModel}
}

func (mock) Capabilities() provider.Capabilities {
	return provider.Capabilities{Journal: true, Traced: true, Steady: true}
}

func (mock) Keys() []provider.Key { return nil }

func (mock) Packages() []nodepkg.Package { return nil }

func (mock) MockKey() string { return "rules" }

func (mock) CheckMock(mock []byte, budget *pattern.File) []provider.Problem {
	_, problems := compileWithin(budget, mock)
	return problems
}

func (mock) NewServer(nodepkg.Store) provider.Server { return NewServer() }

func (mock) IsModelPath(path string) bool {
	_, ok := modelEndpoints[path]
	return ok
}

func (m mock) GatewayConfig(baseURL string) map[string]any {
	return openclaw.ModelsConfig(map[string]openclaw.Endpoint{
		Mode:        endpointConfig(baseURL+"/v1", "openai-responses", openAIModels),
		"openai":    endpointConfig(baseURL+"/v1", "openai-responses", openAIModels),
		"anthropic": endpointConfig(baseURL, "anthropic-messages", anthropicModels),
	}, m.Models().Primary, m.Models().Alternate)
}

// Endpoint implements provider.StandIn.
func (mock) Endpoint(baseURL, format string) string {
	switch format {
	case "openai-responses", "openai-completions":
		return baseURL + "/v1"
	case "anthropic-messages", "ollama":
		return baseURL
	}
	return ""
}

func endpointConfig(baseURL, api string, ids []string) openclaw.Endpoint {
	var models []openclaw.Model
	for _, id := range ids {
		models = append(models, openclaw.Model{ID: id, Reasoning: id != imageModel, ContextWindow: 128000, MaxTokens: 4096})
	}
	return openclaw.Endpoint{BaseURL: baseURL, API: api, Key: provider.PlaceholderKey, Models: models}
}
