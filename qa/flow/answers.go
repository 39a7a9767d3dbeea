package flow

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/clawqa/clawqa/qa/gateway/rpc"
	"github.com/clawqa/clawqa/qa/verdict"
)

// askFor is ask for a payload that must have the fields, as rpc.Decode describes. A call that is refused as
// invalid, such as one that names no session that exists, is the fault of the flow that gave its arguments.
func askFor[T any](ctx context.Context, s *session, limit time.Duration, method string, request any, fields ...string) (answer T, err error) {
	payload, err := ask[json.RawMessage](ctx, s, limit, method, request)
	if refusal, refused := errors.AsType[*CallError](err); refused && refusal.Code == "INVALID_REQUEST" && !verdict.IsFailure(err) {
		return answer, ifUncaught(verdict.ReasonScriptError, err)
	}
	if err == nil {
		err = rpc.Decode(method, payload, &answer, fields...)
	}
	return answer, err
}

// keepWaiting is for a poll that rides out errors. One that no retry can mend ends it.
func keepWaiting(err error) error {
	if verdict.IsFailure(err) {
		return err
	}
	return notYet(err.Error())
}

// runnerFault is a fault or a limit of clawqa's own. It ends the flow as an Error, and no catch sees it.
func runnerFault(format string, args ...any) error {
	return &verdict.Failure{Reason: verdict.ReasonRunnerFault, Message: fmt.Sprintf(format, args...)}
}

// blame makes an Error with that reason of err, unless it is nil, has a reason already, or came because ctx has ended.
func blame(ctx context.Context, reason string, err error) error {
	if err == nil || ctx.Err() != nil || verdict.IsFailure(err) {
		return err
	}
	return &verdict.Failure{Reason: reason, Message: err.Error()}
}
