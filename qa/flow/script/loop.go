// Package script runs a flow's JavaScript on goja: an event loop, the web and Node globals that flows use,
// and limits that end code which would not end by itself.
package script

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"
)

const maxCallDepth = 2000

// ErrNeverSettles means that a promise is pending and nothing is left that could settle it.
var ErrNeverSettles = &Mistake{"the expression awaits a promise that nothing can settle"}

// Loop is one JavaScript runtime. Await must be called from one goroutine, and the other methods from
// the code that Await runs; only Func.Call is for other goroutines.
type Loop struct {
	VM *goja.Runtime
	// Patient makes Await wait for its context where it would return ErrNeverSettles.
	Patient bool

	hooks    Hooks
	jobs     chan job
	closed   chan struct{}
	watchdog *watchdog
	// ctx bounds the code that is running and the work that it starts.
	ctx       context.Context
	pending   int
	unhandled []*goja.Promise
	programs  map[programKey]program
	// causes is the key under which an error object keeps the Go error that it was made of.
	causes *goja.Symbol

	enter, settle, all, parse, stringify goja.Value
	newError, isMistake, watch           goja.Value
	closedShape, rewritten               goja.Value
}

// job is work for the loop's goroutine. An error from run is fatal to the Await that ran it.
type job struct {
	ctx context.Context
	run func(ctx context.Context) error
}

// New returns a loop, which the caller must close. Every hook must be set.
func New(hooks Hooks) (*Loop, error) {
	l := &Loop{
		VM: goja.New(), jobs: make(chan job), closed: make(chan struct{}),
		hooks: hooks, programs: map[programKey]program{}, causes: goja.NewSymbol("cause"),
	}
	l.VM.SetMaxCallStackSize(maxCallDepth)
	// A source map comment would have the parser read any file of the runner's.
	l.VM.SetParserOptions(parser.WithDisableSourceMaps)
	l.VM.SetPromiseRejectionTracker(l.trackRejection)
	if err := errors.Join(l.installGlobals(), l.installGuards()); err != nil {
		return nil, fmt.Errorf("prepare the JavaScript runtime: %w", err)
	}
	l.watchdog = startWatchdog(l.closed, hooks.Runaway)
	return l, nil
}

// Close drops the results of work that is still in flight.
func (l *Loop) Close() { close(l.closed) }

// Await runs start, which may throw, and then the loop until start's result has settled.
// A rejection is a *Thrown. If ctx ends first, running code is interrupted and the cause is returned.
func (l *Loop) Await(ctx context.Context, start func() goja.Value) (goja.Value, error) {
	var (
		settled bool
		value   goja.Value
		failure error
	)
	err := l.run(ctx, func() {
		l.whenSettled(start, func(v goja.Value, err error) { settled, value, failure = true, v, err })
	})
	for err == nil && !settled {
		if l.pending == 0 && !l.Patient {
			return nil, ErrNeverSettles
		}
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case next := <-l.jobs:
			err = l.runJob(ctx, next)
		}
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if err != nil {
		return nil, err
	}
	return value, failure
}

// runJob runs a job under its own context while that lasts, so that a wait's deadline also bounds what its
// condition goes on to do.
func (l *Loop) runJob(ctx context.Context, next job) error {
	if next.ctx.Err() != nil {
		return next.run(ctx)
	}
	if err := next.run(next.ctx); next.ctx.Err() == nil {
		return err
	}
	return nil
}

// run calls f and the promise reactions that follow from it, and interrupts them when ctx ends.
func (l *Loop) run(ctx context.Context, f func()) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	interrupted := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		l.VM.Interrupt(context.Cause(ctx))
		close(interrupted)
	})
	l.ctx = ctx
	l.watchdog.begin()
	enter, _ := goja.AssertFunction(l.enter)
	_, err := enter(nil, l.VM.ToValue(f))
	l.watchdog.end()
	if !stop() {
		<-interrupted
		l.VM.ClearInterrupt()
		return context.Cause(ctx)
	}
	if _, ok := errors.AsType[*goja.StackOverflowError](err); ok {
		return &Mistake{fmt.Sprintf("RangeError: the expression recursed more than %d calls deep", maxCallDepth)}
	}
	return err
}

func (l *Loop) whenSettled(start func() goja.Value, done func(goja.Value, error)) {
	l.Call(l.settle, nil, l.VM.ToValue(start),
		l.VM.ToValue(func(value goja.Value) { done(value, nil) }),
		l.VM.ToValue(func(reason goja.Value) { done(nil, l.Thrown(reason)) }))
}

func (l *Loop) post(next job) {
	select {
	case l.jobs <- next:
	case <-l.closed:
	}
}

// Go runs work on a goroutine of its own and returns a promise of its result, converted by Encode.
func (l *Loop) Go(work func(context.Context) (any, error)) goja.Value {
	promise, resolve, reject := l.VM.NewPromise()
	workCtx := l.ctx
	l.pending++
	go func() {
		result, failure := work(workCtx)
		l.post(job{workCtx, func(ctx context.Context) error {
			l.pending--
			return l.run(ctx, func() {
				if failure != nil {
					must(reject(l.ErrorValue(failure)))
					return
				}
				value := l.Encode(result)
				// Converting a large answer is the helper's cost, and has its own limit.
				l.watchdog.begin()
				must(resolve(value))
			})
		}})
	}()
	return l.VM.ToValue(promise)
}

// Now runs work at once and returns its converted result or throws its error.
func (l *Loop) Now(work func(context.Context) (any, error)) goja.Value {
	result, err := work(l.ctx)
	if err != nil {
		l.Throw(err)
	}
	return l.Encode(result)
}

// Block is Now for work that waits. It holds up all JavaScript, but does not count as computing.
func (l *Loop) Block(work func(context.Context) (any, error)) goja.Value {
	return l.Now(func(ctx context.Context) (any, error) {
		l.watchdog.end()
		defer l.watchdog.begin()
		return work(ctx)
	})
}

// Call calls a function and throws what it throws.
func (l *Loop) Call(function, this goja.Value, args ...goja.Value) goja.Value {
	callable, ok := goja.AssertFunction(function)
	if !ok {
		panic(l.VM.NewTypeError("not a function"))
	}
	result, err := callable(this, args...)
	must(err)
	return result
}

// All returns a promise of what build makes of the values once all have settled.
func (l *Loop) All(values []any, build func(settled *goja.Object) goja.Value) goja.Value {
	return l.Call(l.all, nil, l.VM.NewArray(values...), l.VM.ToValue(func(call goja.FunctionCall) goja.Value {
		return build(call.Argument(0).ToObject(l.VM))
	}))
}

// Unhandled returns a promise that rejects like the first one whose rejection nothing has looked at, or undefined.
func (l *Loop) Unhandled() goja.Value {
	if len(l.unhandled) == 0 {
		return goja.Undefined()
	}
	return l.VM.ToValue(l.unhandled[0])
}

func (l *Loop) trackRejection(promise *goja.Promise, operation goja.PromiseRejectionOperation) {
	if operation == goja.PromiseRejectionReject {
		l.unhandled = append(l.unhandled, promise)
	} else if i := slices.Index(l.unhandled, promise); i >= 0 {
		l.unhandled = slices.Delete(l.unhandled, i, i+1)
	}
}

// must passes an error of goja's on to the JavaScript that is running: in goja, a panic is a throw.
func must(err error) {
	if err != nil {
		panic(err)
	}
}
