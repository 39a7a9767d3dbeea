package flow

import (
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
	return verdict.Failuref(verdict.ReasonRunnerFault, format, args...)
}
