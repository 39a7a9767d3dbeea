package flow

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/openclaw/client"
	"github.com/clawqa/clawqa/qa/openclaw/programs"
	"github.com/clawqa/clawqa/qa/openclaw/rpc"
	"github.com/clawqa/clawqa/qa/openclaw/store"
)

// params is a JSON object on its way to the Gateway.
type params = map[string]any

type callOptions struct {
	TimeoutMs   millis `json:"timeoutMs"`
	ExpectFinal bool   `json:"expectFinal"`
}

// callGateway makes an RPC call that the flow asked for. The flow may catch the Gateway's refusal. It may catch a
// refusal for an unknown method or parameter only if its file says that it expects one.
func (s *session) callGateway(ctx context.Context, method required, request json.RawMessage, options callOptions) (json.RawMessage, error) {
	if effect := client.EffectOf(string(method), request); effect.AwaitsRun {
		s.failedTurns.askedAbout(effect.RunID)
	}
	payload, err := s.exchangeWithGateway(ctx, string(method), request, options)
	if refusal, ok := errors.AsType[*rpc.Error](err); ok && refusal.IsUnknownCall() && !rpc.MentionsUnknownCall(s.scenario.Text) {
		return nil, mistake("the Gateway does not know this call: %s", refusal.Message)
	}
	return payload, err
}

func (s *session) exchangeWithGateway(ctx context.Context, method string, request json.RawMessage, options callOptions) (payload json.RawMessage, err error) {
	if request == nil {
		request = json.RawMessage("{}")
	}
	effect := client.EffectOf(method, request)
	if s.exchange.called(effect) {
		if err := s.stimulate(ctx, stimulus{text: effect.Message, to: effect.To, byCall: true}); err != nil {
			return nil, err
		}
	}
	err = within(ctx, options.TimeoutMs.or(20_000), "the Gateway to answer "+method, func(ctx context.Context) (err error) {
		payload, err = s.Gateway.Call(ctx, method, request, options.ExpectFinal)
		return err
	})
	s.followRun(effect, payload)
	if err == nil || ctx.Err() != nil {
		return payload, err
	}
	err = fmt.Errorf("%s: %w\nGateway logs:\n%s", method, err, s.ending(s.logs()))
	if refusal, ok := errors.AsType[*rpc.Error](err); ok && refusal.Code == rpc.InvalidRequest {
		return nil, refused(ctx, err)
	}
	return nil, err
}

// rpcTimeout is for the calls that helpers make for themselves. A Gateway that has just started is slow.
const rpcTimeout = 60 * time.Second

// client makes a helper's calls, each within limit. They count as the flow's own do.
func (s *session) client(limit time.Duration) *client.Client {
	return client.New(func(ctx context.Context, method string, request any) (json.RawMessage, error) {
		encoded, err := json.Marshal(request)
		if err != nil {
			return nil, fmt.Errorf("encode %s: %w", method, err)
		}
		return s.exchangeWithGateway(ctx, method, encoded, callOptions{TimeoutMs: millis(limit.Milliseconds())})
	})
}

func (s *session) profile() *openclaw.Profile { return s.Gateway.Info().Profile }

func (s *session) programs() programs.Runner {
	return programs.Runner{Info: s.Gateway.Info(), Exec: s.exec, Quote: s.ending}
}

func (s *session) stored() store.Store {
	return store.Store{Programs: s.programs(), Client: s.client(rpcTimeout), Files: s.files}
}
