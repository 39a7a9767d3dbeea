package flow

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"time"

	"github.com/clawqa/clawqa/qa/openclaw/rpc"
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
	var sent struct{ RunID string }
	if method == "agent.wait" && json.Unmarshal(request, &sent) == nil {
		s.failedTurns.askedAbout(sent.RunID)
	}
	payload, err := s.exchangeWithGateway(ctx, string(method), request, options)
	if refusal, ok := errors.AsType[*CallError](err); ok && unknownCall.MatchString(refusal.Message) && !expectsRefusal.MatchString(s.scenario.Text) {
		return nil, mistake("the Gateway does not know this call: %s", refusal.Message)
	}
	return payload, err
}

var (
	unknownCall    = regexp.MustCompile(`unknown method|invalid \S+ params`)
	expectsRefusal = regexp.MustCompile(`(?i)` + unknownCall.String() + `|INVALID_REQUEST`)
)

func (s *session) exchangeWithGateway(ctx context.Context, method string, request json.RawMessage, options callOptions) (payload json.RawMessage, err error) {
	if request == nil {
		request = json.RawMessage("{}")
	}
	var sent struct{ Message, To, RunID string }
	_ = json.Unmarshal(request, &sent) // What has another shape is the Gateway's to refuse.
	if s.exchange.called(method) {
		if err := s.stimulate(ctx, stimulus{text: sent.Message, to: sent.To, byCall: true}); err != nil {
			return nil, err
		}
	}
	err = within(ctx, options.TimeoutMs.or(20_000), "the Gateway to answer "+method, func(ctx context.Context) (err error) {
		payload, err = s.Gateway.Call(ctx, method, request, options.ExpectFinal)
		return err
	})
	s.followRun(method, payload, sent.RunID)
	if err == nil || ctx.Err() != nil {
		return payload, err
	}
	err = fmt.Errorf("%s: %w\nGateway logs:\n%s", method, err, s.ending(s.logs()))
	if refusal, ok := errors.AsType[*CallError](err); ok && refusal.Code == "INVALID_REQUEST" {
		return nil, refused(ctx, err)
	}
	return nil, err
}

// rpcTimeout is for the calls that helpers make for themselves. A Gateway that has just started is slow.
const rpcTimeout = 60 * time.Second

// ask makes a call and decodes its payload, which must have the fields, as rpc.Decode describes.
func ask[T any](ctx context.Context, s *session, limit time.Duration, method string, request any, fields ...string) (answer T, err error) {
	encoded, err := json.Marshal(request)
	if err != nil {
		return answer, fmt.Errorf("encode %s: %w", method, err)
	}
	payload, err := s.exchangeWithGateway(ctx, method, encoded, callOptions{TimeoutMs: millis(limit.Milliseconds())})
	if refusal, ok := errors.AsType[*CallError](err); ok && unknownCall.MatchString(refusal.Message) {
		return answer, unsupported("this Gateway does not know clawqa's call: %s", refusal.Message)
	} else if err != nil {
		return answer, err
	}
	err = rpc.Decode(method, payload, &answer, fields...)
	return answer, err
}

// given leaves out the members that the flow did not give, since the Gateway refuses empty ones.
func given(request params) params {
	for key, value := range request {
		switch v := value.(type) {
		case string:
			if v == "" {
				delete(request, key)
			}
		case json.RawMessage:
			if v == nil {
				delete(request, key)
			}
		}
	}
	return request
}
