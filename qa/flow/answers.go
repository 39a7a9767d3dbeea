package flow

import (
	"context"
	"fmt"

	"github.com/clawqa/clawqa/qa/verdict"
)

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

// withReason wraps err in an Error with that reason, unless err is nil, has a reason already, or came because ctx has
// ended.
func withReason(ctx context.Context, reason string, err error) error {
	if err == nil || ctx.Err() != nil || verdict.IsFailure(err) {
		return err
	}
	return &verdict.Failure{Reason: reason, Message: err.Error()}
}
