package checkout

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"net/http"

	"github.com/clawqa/clawqa/internal/httpx"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/verdict"
)

// listing is the answer to a request for scenario files.
type listing struct {
	Files   []catalog.File   `json:"files,omitempty"`
	Failure *verdict.Failure `json:"failure,omitempty"`
}

// Serve hands out the checkout in dir until ctx ends. It checks no caller: give it a listener with the lab's TLS.
func Serve(ctx context.Context, listener net.Listener, dir string) error {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /v1/scenarios", func(w http.ResponseWriter, request *http.Request) {
		files, err := Scenarios(dir, request.FormValue("path"))
		failure, _ := errors.AsType[*verdict.Failure](err)
		_ = json.NewEncoder(w).Encode(listing{Files: files, Failure: failure}) // A caller that went away asks again.
	})
	mux.HandleFunc("GET /v1/snapshot", func(w http.ResponseWriter, _ *http.Request) {
		if Pack(dir, w) != nil {
			// A tar stream that ends between two entries reads as complete, so the response must not end cleanly.
			panic(http.ErrAbortHandler)
		}
	})
	return httpx.Serve(ctx, listener, mux)
}
