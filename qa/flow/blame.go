package flow

import (
	"context"
	"errors"

	"github.com/clawqa/clawqa/qa/flow/script"
	"github.com/clawqa/clawqa/qa/transport/bus"
	"github.com/clawqa/clawqa/qa/verdict"
)

// mistake is a fault of the scenario's author. It ends the flow as an Error, and no catch sees it.
func mistake(format string, args ...any) error {
	return verdict.Failuref(verdict.ReasonScriptError, format, args...)
}

// undecided is an error that a flow may catch. If it does not, the flow ends as an Error with the reason.
type undecided struct {
	error
	reason string
}

func (u undecided) Unwrap() error { return u.error }

func ifUncaught(reason string, err error) error { return undecided{err, reason} }

// refused makes an undecided of an error with which a helper declined what the flow asked for.
func refused(ctx context.Context, err error) error {
	if err == nil || ctx.Err() != nil || verdict.IsFailure(err) {
		return err
	}
	if errors.Is(err, bus.ErrFull) {
		return runnerFault("%v", err)
	}
	return ifUncaught(verdict.ReasonCallRefused, err)
}

// asMistake gives a fault that the engine found in the script its reason.
func asMistake(err error) error {
	if script.IsMistake(err) && !verdict.IsFailure(err) {
		return mistake("%v", err)
	}
	return err
}
