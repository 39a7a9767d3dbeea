package upstream_test

import (
	"strings"
	"testing"

	"github.com/clawqa/clawqa/qa/provider"
	"github.com/clawqa/clawqa/qa/provider/upstream"
)

func TestOnlyAServerOnTheInternetIsPublic(t *testing.T) {
	for baseURL, want := range map[string]bool{
		"": true, "https://openrouter.ai/api/v1": true, "https://API.Groq.com./openai/v1": true,
		"http://127.0.0.1:8000/v1": false, "http://[::1]/v1": false, "http://localhost/v1": false, "https://10.1.2.3/v1": false,
		"http://100.64.0.9/v1": false, "http://vllm/v1": false, "http://ai/v1": false, "http://vllm.models.svc:8000/v1": false,
		"https://vllm.models.svc.cluster.local/v1": false, "http://host.docker.internal/v1": false,
	} {
		service, err := upstream.Resolve(provider.Settings{BaseURL: baseURL})
		if err != nil || service.Public() != want {
			t.Errorf("%q: public is %v, want %v (%v)", baseURL, service.Public(), want, err)
		}
	}
}

func TestOnlyAModelThatReasonsIsAskedTo(t *testing.T) {
	for model, want := range map[string]bool{"gpt-4o": false, "gpt-4.1-mini": false, "gpt-5-chat-latest": false, "gpt-5.5": true, "o3": true} {
		service, err := upstream.Resolve(provider.Settings{Model: "openai/" + model})
		if err != nil || service.Vendors["openai"].Models[0].Reasoning != want {
			t.Errorf("%s: got %+v, %v", model, service.Vendors["openai"], err)
		}
	}
}

func TestBadSettingsNameTheirField(t *testing.T) {
	for _, c := range []struct {
		settings provider.Settings
		want     string
	}{
		{provider.Settings{Model: "gpt-5.5"}, "model must be vendor/name"},
		{provider.Settings{AlternateModel: "openai/"}, "alternateModel must be vendor/name"},
		{provider.Settings{Model: "acme/big"}, "baseURL must be set for the vendor acme"},
		{provider.Settings{BaseURL: "vllm:8000"}, "baseURL must be an http or https URL"},
		{provider.Settings{BaseURL: "https://me:hunter2@vllm/v1"}, "baseURL must have no user"},
		{provider.Settings{BaseURL: "http://example.com/v1"}, "baseURL must be https"},
		{provider.Settings{BaseURL: "http://vllm/v1", AlternateModel: "anthropic/claude"}, "alternateModel must have the vendor of model"},
		{provider.Settings{API: "grpc"}, "api must be"},
	} {
		service, err := upstream.Resolve(c.settings)
		if err == nil {
			err = service.Located()
		}
		if err == nil || !strings.HasPrefix(err.Error(), c.want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%+v: got %v, want %q", c.settings, err, c.want)
		}
	}
}
