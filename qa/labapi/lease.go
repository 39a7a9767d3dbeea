package labapi

import (
	"context"
	"net/http"
)

// LeaseHolder is the part of a runner that takes a leased credential. Both calls are idempotent.
type LeaseHolder interface {
	// HandOver gives the runner its credential and arms the fence. It comes before Configure, and only the first
	// call counts. A runner that is configured or draining without one refuses it.
	HandOver(ctx context.Context, credential Credential) error
	// Heartbeat moves the fence. It does nothing before a hand-over, and never revives a lab that has fenced itself.
	Heartbeat(ctx context.Context, beat Heartbeat) error
}

// Credential is a validated payload. Its fields are secret.
type Credential struct {
	Kind   string            `json:"kind"`
	Fields map[string]string `json:"fields"`
	Heartbeat
}

// Heartbeat says that the lease is confirmed.
type Heartbeat struct {
	// FenceAfterMs is how long the runner may go on without another heartbeat, by its own monotonic clock. It then
	// fails as LeaseLost, stops the Gateway and uses the credential no more. Zero means that the lease is lost now.
	FenceAfterMs int64 `json:"fenceAfterMs"`
}

// The stages that follow Release in a lab whose runtime is kept. The pod of any other lab is just deleted.
const (
	// Keep copies the runtime, scrubbed of credentials, and the captured files to the keeper's volume.
	Keep Stage = "keep"
	// Exit wipes the original runtime and ends the runner, so that no container that saw a credential is left.
	// It does not imply Keep, and the runner need not live to report it done.
	Exit Stage = "exit"
)

// WithLeaseHolder adds a LeaseHolder's calls to a runner's Handler.
func WithLeaseHolder(runner http.Handler, holder LeaseHolder) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", runner)
	for pattern, call := range map[string]func(*http.Request) (any, error){
		"PUT /v1/credential": withBody(holder.HandOver),
		"PUT /v1/heartbeat":  withBody(holder.Heartbeat),
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			r.Body = http.MaxBytesReader(w, r.Body, maxMessageBytes)
			if _, err := call(r); err != nil {
				// The cause could quote the credential.
				http.Error(w, "the runner refuses it", http.StatusBadRequest)
			}
		})
	}
	return mux
}

// HandOver implements LeaseHolder.
func (c *Client) HandOver(ctx context.Context, credential Credential) error {
	return c.call(ctx, callTimeout, http.MethodPut, "/credential", credential, nil)
}

// Heartbeat implements LeaseHolder.
func (c *Client) Heartbeat(ctx context.Context, beat Heartbeat) error {
	return c.call(ctx, callTimeout, http.MethodPut, "/heartbeat", beat, nil)
}

var _ LeaseHolder = (*Client)(nil)
