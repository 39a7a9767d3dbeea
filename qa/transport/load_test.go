package transport_test

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"

	"github.com/clawqa/clawqa/internal/testing/httpxtest"
	"github.com/clawqa/clawqa/qa/transport"
)

func TestEveryReplyIsWholeUnderLoad(t *testing.T) {
	server := httptest.NewTLSServer(http.HandlerFunc(httpxtest.Serve))
	defer server.Close()
	front := httptest.NewServer(transport.Peer{
		Transport: server.Client().Transport, URL: &url.URL{Scheme: "https", Host: server.Listener.Addr().String()},
		OnCut: func(err error) { t.Error(err) },
	}.Proxy("/provider"))
	defer front.Close()
	httpxtest.ExpectWhole(t, front.URL)
}

func TestAProxyTellsOfItsOwnCut(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(httpxtest.Serve))
	defer server.Close()
	closing, cuts := new(http.Transport), make(chan error, 1)
	httpxtest.CloseEarly(closing)
	front := httptest.NewServer(transport.Peer{
		Transport: closing, URL: &url.URL{Scheme: "http", Host: server.Listener.Addr().String()}, OnCut: func(err error) { cuts <- err },
	}.Proxy(""))
	defer front.Close()
	if got := httpxtest.Post(t, front.URL); len(cuts) != 1 {
		t.Errorf("no cut was reported, and the caller got %s", got)
	}
}
