package provider_test

import (
	"context"
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/clawqa/clawqa/internal/httpx"
	"github.com/clawqa/clawqa/internal/nodepkg"
	"github.com/clawqa/clawqa/qa/provider"
	"github.com/clawqa/clawqa/qa/provider/mockopenai"
)

func TestLookupNamesTheKnownModes(t *testing.T) {
	_, err := provider.Lookup("mock-opnai")
	if err == nil || !strings.Contains(err.Error(), `"mock-opnai"`) || !strings.Contains(err.Error(), mockopenai.Mode) {
		t.Errorf("got %v, want an error with the wrong and the known mode", err)
	}
}

func TestEveryURLOfAnIPv6ServerParsesAndConnects(t *testing.T) {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "[::1]:0")
	if err != nil {
		t.Skipf("this machine has no IPv6 loopback: %v", err)
	}
	mock, err := provider.Lookup(mockopenai.Mode)
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	served := make(chan error, 1)
	go func() { served <- httpx.Serve(ctx, listener, mock.NewServer(nodepkg.Store{})) }()

	base := httpx.URL(listener)
	if parsed, err := url.Parse(base); err != nil || parsed.Hostname() != "::1" || !strings.HasPrefix(base, "http://[::1]:") {
		t.Fatalf("URL = %q (%v)", base, err)
	}
	if err := (provider.Control{Client: http.DefaultClient, BaseURL: base}).Health(ctx); err != nil {
		t.Error(err)
	}
	paths := map[any]string{"openai-responses": "/responses", "anthropic-messages": "/v1/messages"}
	statuses := map[string]int{}
	for name, entry := range mock.GatewayConfig(base)["models"].(map[string]any)["providers"].(map[string]any) {
		config := entry.(map[string]any)
		request, err := http.NewRequestWithContext(ctx, http.MethodPost, config["baseUrl"].(string)+paths[config["api"]], strings.NewReader("{}"))
		if err != nil {
			t.Fatal(err)
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		_ = response.Body.Close()
		statuses[name] = response.StatusCode
	}
	if diff := cmp.Diff(map[string]int{"mock-openai": 200, "openai": 200, "anthropic": 200}, statuses); diff != "" {
		t.Errorf("statuses (-want +got):\n%s", diff)
	}

	stop()
	if err := <-served; err != nil {
		t.Errorf("Serve returned %v after its context ended", err)
	}
}
