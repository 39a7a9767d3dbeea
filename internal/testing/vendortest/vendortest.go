// Package vendortest is a local OpenAI-compatible server that demands a key, for tests of the lanes that ask a real model.
package vendortest

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/clawqa/clawqa/qa/provider/mockopenai"
)

// Key is how every key that a Vendor takes ends. No redactor would know it by its shape.
const Key = "canary7Qx41vLm90ZpTe"

// Vendor answers from mock-openai's scripts.
type Vendor struct {
	// URL ends in /v1.
	URL string
	// Turns counts the requests for a turn that had the key.
	Turns atomic.Int32

	fault atomic.Pointer[http.HandlerFunc]
}

// New starts a vendor that ends with its test. rules come before the built-in scripts.
func New(t testing.TB, rules string) *Vendor {
	t.Helper()
	v, model := &Vendor{}, mockopenai.NewServer()
	if err := model.LoadRules([]byte(rules)); err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		sent := r.Header.Get("Authorization") + r.Header.Get("X-Api-Key")
		switch fault := v.fault.Load(); {
		case fault != nil:
			(*fault)(w, r)
		case !strings.HasSuffix(sent, Key):
			Refuse(w, r)
		default:
			if r.Method == http.MethodPost {
				v.Turns.Add(1)
			}
			model.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	v.URL = server.URL + "/v1"
	return v
}

// Break has fault answer every request from now on.
func (v *Vendor) Break(fault http.HandlerFunc) { v.fault.Store(&fault) }

// Mend undoes Break.
func (v *Vendor) Mend() { v.fault.Store(nil) }

// Refuse answers 401, and quotes the key.
func Refuse(w http.ResponseWriter, r *http.Request) {
	http.Error(w, "Incorrect API key provided: "+r.Header.Get("Authorization"), http.StatusUnauthorized)
}

// Hang never answers.
func Hang(_ http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body) // Only then does the server notice that the caller has gone.
	<-r.Context().Done()
}
