package qachannel

import (
	"context"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/transport/bus"
	"github.com/clawqa/clawqa/qa/verdict"
)

// maxRequestBytes is above what the bus can hold, so that a message too large to record trips the bus's own limit.
const maxRequestBytes = 2 * bus.MaxBytes

// routes serves the runner and the plugin, each behind its own token. The agent's shell can reach this port but has
// neither token.
func (a *adapter) routes(options transport.Options) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /health", func(w http.ResponseWriter, _ *http.Request) { respond(w, http.StatusOK, map[string]bool{"ok": true}) })
	mux.Handle("/v1/", requireBearer(options.RunnerToken, a.runnerRoutes()))
	mux.Handle("/plugin/", requireBearer(options.PluginKey, a.pluginRoutes()))
	return mux
}

func (a *adapter) runnerRoutes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /v1/state", endpoint(func(context.Context, struct{}) (any, error) { return a.state.Snapshot(), nil }))
	mux.Handle("POST /v1/reset", endpoint(func(context.Context, struct{}) (any, error) {
		a.state.Reset()
		return map[string]bool{"ok": true}, nil
	}))
	mux.Handle("POST /v1/inbound/message", endpoint(func(ctx context.Context, in bus.Inbound) (any, error) {
		if in.On != "" {
			return nil, errors.New("only a flow's helpers can choose a channel")
		}
		message, err := a.Inject(ctx, in)
		return map[string]any{"message": message}, err
	}))
	mux.Handle("POST /v1/outbound/message", wrapped("message", a.state.AddOutbound))
	mux.Handle("POST /v1/actions/thread-create", wrapped("thread", a.state.CreateThread))
	mux.Handle("POST /v1/actions/react", wrapped("message", a.state.React))
	mux.Handle("POST /v1/actions/edit", wrapped("message", a.state.Edit))
	mux.Handle("POST /v1/actions/delete", wrapped("message", a.state.Delete))
	mux.Handle("POST /v1/actions/read", wrapped("message", a.state.Read))
	mux.Handle("POST /v1/actions/search", wrapped("messages", func(q bus.Query) ([]bus.Message, error) { return a.state.Search(q), nil }))
	mux.Handle("POST /v1/poll", endpoint(func(ctx context.Context, in bus.PollRequest) (any, error) { return a.state.Poll(ctx, in) }))
	mux.Handle("POST /v1/wait", endpoint(func(ctx context.Context, in bus.WaitRequest) (any, error) {
		match, err := a.state.WaitFor(ctx, in)
		return map[string]any{"match": match}, err
	}))
	return mux
}

// turnRequest is the body of the plugin's calls about inbound messages. Process is new for each Gateway process.
type turnRequest struct {
	Process   string `json:"process"`
	Account   string `json:"account"`
	MessageID string `json:"messageId"`
	After     int64  `json:"after"`
	TimeoutMs int64  `json:"timeoutMs"`
}

type actionRequest struct {
	Name string         `json:"name"`
	Args map[string]any `json:"args"`
}

func (a *adapter) pluginRoutes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("POST /plugin/receive", endpoint(func(ctx context.Context, in turnRequest) (any, error) {
		a.inbox.connect(in.Process)
		ctx, cancel := context.WithTimeout(ctx, time.Duration(in.TimeoutMs)*time.Millisecond)
		defer cancel()
		return map[string]any{"deliveries": a.inbox.offer(ctx, in.Account, in.After)}, nil
	}))
	mux.Handle("POST /plugin/take", wrapped("taken", func(in turnRequest) (bool, error) { return a.inbox.take(in.MessageID, in.Process), nil }))
	mux.Handle("POST /plugin/finish", wrapped("ok", func(in turnRequest) (bool, error) {
		a.inbox.finish(in.MessageID)
		return true, nil
	}))
	mux.Handle("POST /plugin/fault", wrapped("ok", func(in struct{ Error string }) (bool, error) {
		select {
		case a.faults <- &verdict.Failure{Reason: verdict.ReasonGatewayUnsupported, Message: "clawqa's qa-channel plugin does not work with this Gateway: " + in.Error}:
		default:
		}
		return true, nil
	}))
	mux.Handle("POST /plugin/send", wrapped("message", a.state.AddOutbound))
	mux.Handle("POST /plugin/action", endpoint(a.agentAction))
	return mux
}

// agentAction runs an Action for the agent. As on a real chat service, the bot cannot edit a user's message.
func (a *adapter) agentAction(ctx context.Context, in actionRequest) (any, error) {
	if messageID, _ := in.Args["messageId"].(string); in.Name == "edit" {
		if message, err := a.state.Read(bus.MessageRef{MessageID: messageID}); err == nil && message.Direction == bus.DirectionInbound {
			return nil, errors.New("edit: the bot can edit only its own messages")
		}
	}
	return a.Action(ctx, in.Name, in.Args)
}

func requireBearer(secret string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+secret)) != 1 {
			// Without this the server would first wait for a body that the caller may never send.
			w.Header().Set("Connection", "close")
			respond(w, http.StatusUnauthorized, map[string]string{"error": "this route needs its bearer token"})
			return
		}
		next.ServeHTTP(w, r)
	})
}

// wrapped serves a function whose result goes under one key.
func wrapped[In, Out any](key string, do func(In) (Out, error)) http.Handler {
	return endpoint(func(_ context.Context, in In) (any, error) {
		out, err := do(in)
		return map[string]any{key: out}, err
	})
}

func endpoint[In any](do func(context.Context, In) (any, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var in In
		var out any
		err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequestBytes)).Decode(&in)
		if err == nil || errors.Is(err, io.EOF) {
			out, err = do(r.Context(), in)
		}
		if err != nil {
			respond(w, http.StatusBadRequest, map[string]string{"error": err.Error()})
			return
		}
		respond(w, http.StatusOK, out)
	})
}

func respond(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // It fails only when the caller has gone.
}
