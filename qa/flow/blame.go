package flow

import (
	"fmt"

	"github.com/clawqa/clawqa/qa/verdict"
)

// mistake is a fault of the scenario's author. It ends the flow as an Error, and no catch sees it.
func mistake(format string, args ...any) error {
	return &verdict.Failure{Reason: verdict.ReasonScriptError, Message: fmt.Sprintf(format, args...)}
}

// unsupported says that the Gateway lacks a method, table, file or field that a helper relies on.
// It ends the flow as an Error, and no catch sees it.
func unsupported(format string, args ...any) error {
	return &verdict.Failure{Reason: verdict.ReasonGatewayUnsupported, Message: fmt.Sprintf(format, args...)}
}
