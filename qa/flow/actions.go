package flow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/dop251/goja"

	"github.com/clawqa/clawqa/qa/flow/script"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/verdict"
)

func (s *session) runActions(ctx context.Context, actions []catalog.Action) error {
	for _, action := range actions {
		s.record.reach(action.SourceLine())
		if err := asMistake(s.runAction(ctx, action)); err != nil {
			if verdict.IsFailure(err) {
				s.end(err)
			}
			return err
		}
	}
	return nil
}

func (s *session) runAction(ctx context.Context, action catalog.Action) error {
	switch a := action.(type) {
	case *catalog.Call:
		return s.call(ctx, a.Path, func() (goja.Value, goja.Value) { return s.lookUp(a.Path) }, a.Args, a.SaveAs)
	case *catalog.Transport:
		return s.runTransport(ctx, a)
	case *catalog.Turn:
		return s.runTurn(ctx, a)
	case *catalog.Set:
		return s.runSet(ctx, a)
	case *catalog.Assert:
		return s.runAssert(ctx, a)
	case *catalog.Throw:
		return s.runThrow(ctx, a)
	case *catalog.If:
		return s.runIf(ctx, a)
	case *catalog.ForEach:
		return s.runForEach(ctx, a)
	case *catalog.Try:
		return s.runTry(ctx, a)
	}
	panic(fmt.Sprintf("no rule for action %T", action))
}

func (s *session) call(ctx context.Context, path string, find func() (this, function goja.Value), args []catalog.Value, saveAs string) error {
	result, err := s.loop.Await(ctx, func() goja.Value {
		this, function := find()
		if _, ok := goja.AssertFunction(function); !ok {
			s.stop(mistake("there is no helper or function %s", path))
		}
		return s.startAll(args, func(settled []goja.Value) goja.Value { return s.loop.Call(function, this, settled...) })
	})
	if err != nil {
		return err
	}
	return s.store(ctx, saveAs, func() goja.Value { return result })
}

func (s *session) runTransport(ctx context.Context, a *catalog.Transport) error {
	method := a.Name
	if method == catalog.ActionResetTransport {
		method = "reset"
	}
	// The lookup passes over the variables, so that one named transport does not capture the action.
	return s.call(ctx, "transport."+method, func() (goja.Value, goja.Value) {
		transport := s.helpers.Get("transport").ToObject(s.loop.VM)
		return transport, transport.Get(method)
	}, []catalog.Value{a.Payload}, a.SaveAs)
}

// store sets a variable, unless name is empty.
func (s *session) store(ctx context.Context, name string, value func() goja.Value) error {
	if name == "" {
		return nil
	}
	_, err := s.loop.Await(ctx, func() goja.Value {
		s.put(s.vars, name, value())
		return goja.Undefined()
	})
	return err
}

// evaluateOptional gives undefined for an operand that the file leaves out.
func (s *session) evaluateOptional(ctx context.Context, value *catalog.Value) (goja.Value, error) {
	if value == nil {
		return goja.Undefined(), nil
	}
	return s.evaluate(ctx, *value)
}

func (s *session) runSet(ctx context.Context, a *catalog.Set) error {
	value, err := s.evaluateOptional(ctx, a.Value)
	if err != nil {
		return err
	}
	if a.Value != nil {
		s.proof.assign(a.Name, a.Value.Source, value)
	}
	return s.store(ctx, a.Name, func() goja.Value { return value })
}

func (s *session) runAssert(ctx context.Context, a *catalog.Assert) error {
	s.sawNothing = false
	holds, err := s.test(ctx, a.Expr, script.AsAssertion)
	if err != nil {
		return err
	}
	if holds {
		s.Saboteur.cameTo(a.Line, !s.sawNothing)
		return s.weighAssertion(ctx, a.Expr.Source)
	}
	if s.assertedTooSoon(ctx) {
		return ifUncaught(verdict.ReasonScriptError, fmt.Errorf("%s was asserted while the bot was still at work on the last message: wait for its reply first", a.Expr.Source))
	}
	s.explaining = true
	message, err := s.evaluateOptional(ctx, a.Message)
	if s.explaining = false; err != nil {
		// The assertion's failure stands, so the message's own error is only quoted.
		return fmt.Errorf("qa flow assertion failed: %s (and so did its message: %s)", a.Expr.Source, err.Error())
	}
	if own, ok := textOf(message); ok {
		return errors.New(own)
	}
	return fmt.Errorf("qa flow assertion failed: %s", a.Expr.Source)
}

func (s *session) runThrow(ctx context.Context, a *catalog.Throw) error {
	var operand *catalog.Value
	if a.Expr != nil {
		operand = new(a.Expr.Value())
	}
	thrown, err := s.evaluateOptional(ctx, operand)
	if err != nil {
		return err
	}
	message, err := s.evaluateOptional(ctx, a.Message)
	if err != nil {
		return err
	}
	if script.IsError(thrown) {
		_, err := s.loop.Await(ctx, func() goja.Value { panic(thrown) })
		return err
	}
	first, _ := textOf(thrown)
	second, _ := textOf(message)
	return errors.New(cmp.Or(first, second, "qa flow throw"))
}

func (s *session) runIf(ctx context.Context, a *catalog.If) error {
	holds, err := s.test(ctx, a.Expr, script.AsCondition)
	if err != nil {
		return err
	}
	taken, passed := a.Then, a.Else
	if !holds {
		taken, passed = passed, taken
	}
	if (holdsCheck(taken) || holdsCheck(passed)) && !s.proof.testsLane(a.Expr.Source) {
		s.Saboteur.cameTo(a.Line, canFail(taken))
	}
	if s.proof.branch(a.Expr.Source, passed) {
		s.stimuli.markChecked()
	}
	return s.runActions(ctx, taken)
}

func (s *session) runForEach(ctx context.Context, a *catalog.ForEach) error {
	items, err := s.evaluate(ctx, a.Items)
	if err != nil {
		return err
	}
	if !isArray(items) {
		return mistake("forEach needs a list of items")
	}
	if holdsCheck(a.Actions) {
		s.Saboteur.cameTo(a.Line, !script.IsEmptyList(items))
	}
	list := items.ToObject(s.loop.VM)
	for i := int64(0); i < list.Get("length").ToInteger(); i++ {
		if err := cmp.Or(
			s.store(ctx, a.Item, func() goja.Value { return s.loop.Encode(list.Get(strconv.FormatInt(i, 10))) }),
			s.store(ctx, a.Index, func() goja.Value { return s.loop.VM.ToValue(i) }),
		); err != nil {
			return err
		}
		if err := s.runActions(ctx, a.Actions); err != nil {
			return err
		}
	}
	return nil
}

func (s *session) runTry(ctx context.Context, a *catalog.Try) error {
	restore := s.proof.countOnlyIf(!a.HasCatch || canFail(a.Catch))
	err := s.runActions(ctx, a.Actions)
	restore()
	if thrown := err; thrown != nil && ctx.Err() == nil {
		if err := s.store(ctx, a.CatchAs, func() goja.Value { return s.loop.ErrorValue(thrown) }); err != nil {
			return err
		}
		if a.HasCatch {
			err = s.runActions(ctx, a.Catch)
			// A catch that only rewords an error does not make it the Gateway's fault.
			if first, was := errors.AsType[undecided](thrown); was && err != nil {
				err = ifUncaught(first.reason, err)
			}
		}
	}
	if len(a.Finally) == 0 {
		return err
	}
	line := s.record.reach(a.Line)
	if ctx.Err() != nil {
		if failure := s.runActions(s.cleanup(), a.Finally); failure != nil && s.cleanup().Err() == nil {
			s.record.note("finally: " + failure.Error())
		}
		err = context.Cause(ctx)
	} else if failure := s.runActions(ctx, a.Finally); failure != nil {
		if err != nil {
			s.record.note("an error in finally replaced this one: " + err.Error())
		}
		return failure
	}
	s.record.reach(line)
	return err
}
