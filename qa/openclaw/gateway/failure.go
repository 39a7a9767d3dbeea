package gateway

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"syscall"

	"github.com/clawqa/clawqa/qa/verdict"
)

const (
	// exitConfig is EX_CONFIG. The Gateway also exits with it when a migration of its state fails.
	exitConfig = 78
	// starvedAtBoot is in the output of a Gateway whose own start-up timer ran out.
	starvedAtBoot = "state lease heartbeat did not become ready"
)

var (
	invalidConfig = regexp.MustCompile(`(?i)invalid config|config (is |still )?invalid|config validation failed|unrecognized key`)
	progressLine  = regexp.MustCompile(`(?m)^\S+ \[gateway\] (loading|resolving|starting|shutdown budget|spawn broker).*\n`)
)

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
func (l *life) bootFailure(err error, output string) *verdict.Failure {
	failure := &verdict.Failure{Reason: verdict.ReasonGatewayStartFailed}
	switch exit := l.failure(); {
	case exit == nil:
		if known, ok := errors.AsType[*verdict.Failure](err); ok {
			failure.Reason = known.Reason
		}
		failure.Message = fmt.Sprintf("%v. The Gateway's log ends:\n%s", err, l.words())
	case l.exit.Code == exitConfig && invalidConfig.MatchString(output):
		// A status shows only the start of a message, so the boot's progress lines must not come first.
		failure.Reason = verdict.ReasonConfigRejected
		failure.Message = "the Gateway rejected its config: " + progressLine.ReplaceAllString(l.words(), "")
	default:
		failure.Message = "before it was ready, " + exit.Message
	}
	return failure
}
