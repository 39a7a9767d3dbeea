package crabline

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"
)

func TestATunnelLeadsOnlyToItsOwnServer(t *testing.T) {
	own, other := httptest.NewTLSServer(http.NotFoundHandler()), httptest.NewTLSServer(http.NotFoundHandler())
	defer own.Close()
	defer other.Close()
	proxy := httptest.NewServer(tunnels{"example.com:443": own.Listener.Addr().String()})
	defer proxy.Close()
	client := own.Client()
	client.Transport.(*http.Transport).Proxy = http.ProxyURL(&url.URL{Scheme: "http", Host: proxy.Listener.Addr().String()})
	for target, reaches := range map[string]bool{"https://example.com": true, other.URL: false} {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, target, nil)
		response, err := client.Do(request)
		if err == nil {
			_ = response.Body.Close()
		}
		if (err == nil) != reaches {
			t.Errorf("%s: %v", target, err)
		}
	}
}
