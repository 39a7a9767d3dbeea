package httpx_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/clawqa/clawqa/internal/httpx"
)

func TestCallReturnsOnlyAWholeAndSuccessfulAnswer(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if request.URL.Path == "/gone" {
			w.WriteHeader(http.StatusGone)
		}
		fmt.Fprint(w, request.URL.Path)
	}))
	defer server.Close()
	for path, want := range map[string]string{
		"/fits": `"/fits" <nil>`, "/gone": `"" 410 Gone: /gone`, "/large": `"" the answer is larger than the limit of 5 bytes`,
	} {
		answer, err := httpx.Call(t.Context(), server.Client(), http.MethodGet, server.URL+path, nil, 5)
		if got := fmt.Sprintf("%q %v", answer, err); got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}
