package gateway

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"syscall"

	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/verdict"
)

// exitConfig is EX_CONFIG. The Gateway also exits with it when a migration of its state fails.
const exitConfig = 78

// failure is nil while the process runs.
func (l *life) failure() *verdict.Failure {
	failure, _ := errors.AsType[*verdict.Failure](context.Cause(l.ended))
	return failure
}

func (l *life) words() string { return strings.TrimSpace(l.lastWords.String()) }

// explain describes the end of the process, or the error that kept it from being seen.
func (l *life) explain(err error) *verdict.Failure {
	what := fmt.Sprintf("the Gateway exited with code %d", l.exit.Code)
	switch {
	case err != nil:
		what = err.Error()
	case l.exit.Code < 0:
		what = fmt.Sprintf("the Gateway was ended by signal %d (%s)", -l.exit.Code, syscall.Signal(-l.exit.Code))
	}
	return &verdict.Failure{Reason: verdict.ReasonGatewayExited, Message: what + ". Its log ends:\n" + l.words()}
}

// bootFailure says why a process with this output never became ready.
func (l *life) bootFailure(err error, log openclaw.LogPatterns, output string) *verdict.Failure {
	failure := &verdict.Failure{Reason: verdict.ReasonGatewayStartFailed}
	switch exit := l.failure(); {
	case exit == nil:
		if known, ok := errors.AsType[*verdict.Failure](err); ok {
			failure.Reason = known.Reason
		}
		failure.Message = fmt.Sprintf("%v. The Gateway's log ends:\n%s", err, l.words())
	case l.exit.Code == exitConfig && log.InvalidConfig.MatchString(output), log.RefusedConfig.MatchString(output):
		// A status shows only the start of a message, so the boot's progress lines must not come first.
		failure.Reason = verdict.ReasonConfigRejected
		failure.Message = "the Gateway rejected its config: " + log.BootProgress.ReplaceAllString(l.words(), "")
	default:
		failure.Message = "before it was ready, " + exit.Message
	}
	return failure
}
