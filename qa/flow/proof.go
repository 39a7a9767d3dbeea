package flow

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/scenario/jsparse"
)

// laneFacts are what a flow can ask about its lane.
var laneFacts = []string{"env.mock", "env.providerMode", "env.primaryModel", "env.alternateModel", "transport.id", "env.gateway.runtimeEnv"}

// proof counts the checks that ran and those that the lane turned off. Scenario files have no skip: they
// guard their checks and pass, which here would be a false pass.
type proof struct {
	// everyStep skips the scenario as soon as one step has all its checks turned off. That fits a mock lane, where the
	// checks that are off need the real model. On a live lane they only read the mock's journal.
	everyStep bool
	// laneFlags are the variables that hold the result of a test of the lane.
	laneFlags []string

	checks, stepChecks int
	guard, stepGuard   string
	bypassedStep       string
	// swallowed is true inside a try whose catch lets nothing fail.
	swallowed bool
	// counted is how many checks could have failed the flow.
	counted int
}

func (p *proof) checked() {
	p.checks++
	p.stepChecks++
	p.couldFail()
}

func (p *proof) couldFail() {
	if !p.swallowed {
		p.counted++
	}
}

func (p *proof) none() bool { return p.counted == 0 }

// countOnlyIf stops counting checks, unless counts is true, until restore is called.
func (p *proof) countOnlyIf(counts bool) (restore func()) {
	before := p.swallowed
	p.swallowed = before || !counts
	return func() { p.swallowed = before }
}

// canFail reports whether a catch may end the flow.
func canFail(actions []catalog.Action) (can bool) {
	catalog.WalkActions(actions, func(action catalog.Action) {
		switch action.(type) {
		case *catalog.Throw, *catalog.Assert:
			can = true
		}
	})
	return can || holdsCheck(actions)
}

// testsLane reports whether an expression reads a fact of the lane, a flag made of one, or a variable of the Gateway's
// environment. A fact that is followed by a member, as in env.mock.baseUrl, is being used and not tested.
func (p *proof) testsLane(source string) bool {
	return slices.ContainsFunc(jsparse.PathsIn(source), func(path jsparse.Path) bool {
		return slices.ContainsFunc(laneFacts, path.EndsWith) || slices.Contains(p.laneFlags, string(path)) ||
			path.Has("runtimeEnv") && !path.EndsWith("runtimeEnv")
	})
}

func (p *proof) assign(name, source string, value goja.Value) {
	isFlag := false
	if _, isObject := value.(*goja.Object); !isObject {
		_, isFlag = value.Export().(bool)
	}
	isFlag = isFlag && len(jsparse.Collect[*ast.AwaitExpression](jsparse.Expression(source))) == 0 && p.testsLane(source)
	p.laneFlags = slices.DeleteFunc(p.laneFlags, func(flag string) bool { return flag == name })
	if isFlag {
		p.laneFlags = append(p.laneFlags, name)
	}
}

// branch accounts for an if, given the actions of the branch that was not taken, and reports whether it was a check.
func (p *proof) branch(condition string, passed []catalog.Action) bool {
	throws := slices.ContainsFunc(passed, func(a catalog.Action) bool { _, ok := a.(*catalog.Throw); return ok })
	switch {
	case p.testsLane(condition):
		if holdsCheck(passed) {
			p.stepGuard = condition
		}
	case throws && !jsparse.IsConstant(condition):
		p.checked()
		return true
	}
	return false
}

func holdsCheck(actions []catalog.Action) (found bool) {
	catalog.WalkActions(actions, func(action catalog.Action) {
		switch a := action.(type) {
		case *catalog.Assert:
			found = found || !jsparse.IsConstant(a.Expr.Source)
		case *catalog.Call:
			found = found || registry[a.Path].check
		case *catalog.Transport:
			found = found || registry["transport."+a.Name].check
		}
	})
	return found
}

// weighAssertion counts an assertion that held, unless it held because of the lane.
func (s *session) weighAssertion(ctx context.Context, source string) error {
	if jsparse.IsConstant(source) {
		return nil
	}
	if guard, bypassWhen := jsparse.Guard(source); s.proof.testsLane(guard) {
		if value, err := s.evaluate(ctx, catalog.Expr{Source: guard}.Value()); err == nil && value.ToBoolean() == bypassWhen {
			s.proof.stepGuard = guard
			return nil
		}
	}
	s.proof.checked()
	s.stimuli.markChecked()
	return context.Cause(ctx)
}

// endStep reports whether the lane turned off every check of the step that has just run.
func (p *proof) endStep(name string) (bypassed bool) {
	bypassed = p.stepChecks == 0 && p.stepGuard != ""
	if bypassed && p.bypassedStep == "" {
		p.bypassedStep, p.guard = name, p.stepGuard
	}
	p.stepChecks, p.stepGuard = 0, ""
	return bypassed
}

// bypassed returns a skip if a flow that ran to its end proved too little on this lane.
func (p *proof) bypassed(lane LaneInfo) error {
	if p.bypassedStep == "" || p.checks > 0 && !p.everyStep {
		return nil
	}
	return skip(fmt.Sprintf("the checks of step %q are off with provider %s and transport %s: they are guarded by %s",
		p.bypassedStep, lane.ProviderMode, lane.Driver, strings.TrimSpace(p.guard)))
}
