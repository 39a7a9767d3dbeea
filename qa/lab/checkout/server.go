package checkout

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"time"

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
	server := &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second, ErrorLog: log.New(io.Discard, "", 0)}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
