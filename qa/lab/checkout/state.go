package checkout

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"sync/atomic"

	"github.com/clawqa/clawqa/internal/httpx"
)

// errorTrailer says why an archive ends early.
const errorTrailer = "Clawqa-Error"

// ServeState hands out an archive of a user's state, in the place of a checkout, until ctx ends. It does so once, since
// the archive has logins and no Gateway runs until then. It checks no caller: give it a listener with the lab's TLS.
func ServeState(ctx context.Context, listener net.Listener, write func(context.Context, io.Writer) error) error {
	var served atomic.Bool
	mux := http.NewServeMux()
	mux.HandleFunc("GET /v1/state", func(w http.ResponseWriter, request *http.Request) {
		if served.Swap(true) {
			w.WriteHeader(http.StatusGone)
			return
		}
		w.Header().Set("Trailer", errorTrailer)
		if err := write(request.Context(), w); err != nil {
			w.Header().Set(errorTrailer, err.Error())
		}
	})
	return httpx.Serve(ctx, listener, mux)
}

// State gives read the server's archive. If the server could not send it whole, the error is the server's.
func (c Client) State(ctx context.Context, read func(io.Reader) error) error {
	return c.get(ctx, "state", func(response *http.Response) error {
		err := read(response.Body)
		if why := response.Trailer.Get(errorTrailer); why != "" {
			return errors.New(why)
		}
		return err
	})
}
