package userconfig

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/internal/spelling"
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/openclaw/mergepatch"
)

// commonFormat is what a provider speaks unless it says otherwise.
const commonFormat = "openai-completions"

var (
	// formats has the wire format of each provider that comes with OpenClaw or one of its plugins and speaks another.
	formats = map[string]string{
		"anthropic": "anthropic-messages", "minimax": "anthropic-messages", "synthetic": "anthropic-messages",
		"vercel-ai-gateway": "anthropic-messages", "cloudflare-ai-gateway": "anthropic-messages",
		"openai": "openai-responses", "xai": "openai-responses", "ollama": "ollama", "ollama-cloud": "ollama",
		"google": "google-generative-ai", "google-vertex": "google-vertex", "github-copilot": "github-copilot",
		"amazon-bedrock": "bedrock-converse-stream",
	}
	commonProviders = []string{"openrouter", "deepseek", "mistral", "moonshot", "together", "huggingface", "lmstudio", "litellm", "groq", "zai", "qwen"}
	// catalogued are the providers whose models every release knows with no network.
	catalogued = []string{"anthropic", "openai"}
	// harnesses are the providers that run another program, each with the provider of the same models.
	harnesses = map[string]string{"claude-cli": "anthropic", "codex": "openai", "codex-cli": "openai", "openai-codex": "openai", "google-gemini-cli": "google"}

	modelSetting = regexp.MustCompile(`^(models|channels\.modelByChannel|tools\.media\.models|(agents|hooks)\..*\.(model|models|modelPolicy|\w+Models?))$`)
	modelName    = regexp.MustCompile(`^([\w.-]+)/(\S+)$`)
)

// Models describes the model server of a lab.
type Models struct {
	// Config is the patch that gives the Gateway the lab's own models.
	Config map[string]any
	// Endpoint returns the URL at which the server speaks a wire format, or "". It is nil for a server that cannot stand in
	// for the user's providers.
	Endpoint func(format string) string
	// Key is what the Gateway sends it.
	Key string
}

// Model returns the model that an agent asks first, as provider/name. It is empty if the config leaves that to the Gateway.
func (c Config) Model(agent string) string {
	name := func(setting any) string {
		choice, _ := setting.(object)
		return cmp.Or(text(setting), text(choice["primary"]))
	}
	return cmp.Or(name(c.agents()[agent]["model"]), name(at(c.Settings, "agents", "defaults")["model"]))
}

// UseModels points the user's providers at the lab's server, or else takes the user's models out. It returns the patch
// that takes the place of the lab's, and what that leaves untested.
func (c Config) UseModels(lab Models) (patch map[string]any, untested []string) {
	if lab.Endpoint == nil {
		var removed []string
		visit(c.Settings, "", func(holder object, key, path string) {
			if modelSetting.MatchString(path) {
				delete(holder, key)
				removed = append(removed, path)
			}
		})
		return lab.Config, note(removed, "replaced by the lab's model provider")
	}
	patch = mergepatch.Copy(lab.Config)
	named, runtimes := c.namedModels()
	theirs, providers := at(c.Settings, "models", "providers"), at(patch, "models", "providers")
	if c.Model("") != "" {
		delete(at(patch, "agents", "defaults"), "model")
	}
	c.allowModels(texts(append(list(at(lab.Config, "agents", "defaults", "model")["fallbacks"]), at(lab.Config, "agents", "defaults", "model")["primary"])))

	var otherFormats []string
	for _, id := range sortedSet(slices.Concat(keysOf(named), keysOf(theirs))) {
		own := at(theirs, id)
		// The Gateway says best what it makes of a misspelt provider.
		if own == nil && spelling.SlipOf(id, slices.Concat(keysOf(formats), commonProviders)) != "" {
			continue
		}
		endpoint := openclaw.Endpoint{API: cmp.Or(text(own["api"]), formats[id], commonFormat), Key: lab.Key}
		if lab.Endpoint(endpoint.API) == "" {
			otherFormats, endpoint.API = append(otherFormats, "provider "+id), commonFormat
		}
		endpoint.BaseURL = lab.Endpoint(endpoint.API)
		listed := objects(own["models"])
		for _, model := range listed {
			if delete(model, "baseUrl"); lab.Endpoint(text(model["api"])) != endpoint.BaseURL {
				delete(model, "api")
			}
		}
		for _, key := range []string{"auth", "request", "localService"} {
			delete(own, key)
		}
		// The Gateway's own catalog says what these models can do, and which do not exist.
		if slices.Contains(catalogued, id) {
			named[id], at(patch, "models")["mode"] = nil, cmp.Or(text(at(c.Settings, "models")["mode"]), "merge")
		}
		for _, name := range sortedSet(named[id]) {
			endpoint.Models = append(endpoint.Models, openclaw.Model{ID: name, ContextWindow: 128000, MaxTokens: 4096})
		}
		if providers[id] = endpoint.Config(); len(listed) > 0 {
			delete(at(providers, id), "models")
		}
	}
	return patch, slices.Concat(
		note(otherFormats, "the mock does not speak its wire format, and answers in %s", commonFormat),
		note(runtimes, "a lab runs every model in the Gateway's own runtime"))
}

// namedModels returns the models that the config names, by provider. It takes out each choice of a program that would run
// them, and returns those paths.
func (c Config) namedModels() (named map[string][]string, runtimes []string) {
	named = map[string][]string{}
	read := func(value any, path string) any {
		parts := modelName.FindStringSubmatch(text(value))
		if parts == nil {
			return value
		}
		provider := cmp.Or(harnesses[parts[1]], parts[1])
		if provider != parts[1] {
			runtimes = append(runtimes, path)
		}
		if name, _, _ := strings.Cut(parts[2], "@"); name != Anyone {
			named[provider] = append(named[provider], name)
		}
		return provider + "/" + parts[2]
	}
	visit(c.Settings, "", func(holder object, key, path string) {
		if key == "agentRuntime" && !strings.HasPrefix(path, "plugins.") {
			delete(holder, key)
			runtimes = append(runtimes, path)
		}
		if path == "models" || !modelSetting.MatchString(path) {
			return
		}
		visit(object{key: holder[key]}, "", func(inner object, name, _ string) {
			read(name, path)
			inner[name] = read(inner[name], path)
			for i, element := range list(inner[name]) {
				list(inner[name])[i] = read(element, path)
			}
		})
		holder[key] = read(holder[key], path)
	})
	return named, sortedSet(runtimes)
}

// allowModels adds the lab's models to a list of the only ones that may be chosen.
func (c Config) allowModels(labs []string) {
	defaults := at(c.Settings, "agents", "defaults")
	for _, model := range labs {
		if policy := at(defaults, "modelPolicy"); len(list(policy["allow"])) > 0 {
			policy["allow"] = append(list(policy["allow"]), model)
		} else if models := at(defaults, "models"); len(models) > 0 {
			models[model] = object{}
		}
	}
}
