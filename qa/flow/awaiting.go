package flow

import (
	"maps"
	"slices"
	"sync/atomic"

	"github.com/dop251/goja"
)

// started is one call of a helper that gives a promise.
type started struct {
	helper  helper
	line    int
	awaited bool
	// done is set on the helper's own goroutine.
	done atomic.Bool
}

// promises follows the helpers' promises, so that a check whose outcome nothing looks at is found.
type promises struct {
	count int
	// open has, by number, the calls that are not awaited or not done.
	open map[int]*started
	// raced is true once promises have competed, which leaves the losers pending.
	raced bool
	// onGateway counts the calls in flight that wait for the Gateway.
	onGateway atomic.Int32
}

func (s *session) follow(call *started, promise goja.Value) {
	p := &s.promises
	maps.DeleteFunc(p.open, func(_ int, earlier *started) bool { return earlier.awaited && earlier.done.Load() })
	p.count++
	p.open[p.count] = call
	s.loop.OnAwait(promise, func() { call.awaited = true })
}

func isCheck(call *started) bool { return call.helper.check }

// unawaited returns the mistake of the first call after a count that counts and that nothing has awaited.
func (s *session) unawaited(after int, counts func(*started) bool) error {
	for _, number := range slices.Sorted(maps.Keys(s.promises.open)) {
		call := s.promises.open[number]
		if number > after && counts(call) && (!call.awaited || !call.done.Load() && !s.promises.raced) {
			s.record.reach(call.line)
			return mistake("%s gives a promise that is never awaited", call.helper.name)
		}
	}
	return nil
}
