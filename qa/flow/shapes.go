package flow

import (
	"reflect"

	"github.com/dop251/goja"

	"github.com/clawqa/clawqa/qa/transport/bus"
)

// closeShapes makes it a mistake to read a field that no message has. It would be undefined, and so differ from
// whatever a check forbids.
func (s *session) closeShapes(result any, value goja.Value) {
	member := func(key string) goja.Value { return value.ToObject(s.loop.VM).Get(key) }
	switch result.(type) {
	case bus.Message:
		s.closeMessage(value)
	case []bus.Message:
		s.closeMessages(value)
	case bus.Snapshot:
		s.closeMessages(member("messages"))
	case markerExchange:
		s.closeMessage(member("asked"))
		s.closeMessage(member("reply"))
	case sequence:
		s.closeMessage(member("final"))
	}
}

func (s *session) closeMessages(list goja.Value) {
	if isArray(list) {
		s.loop.VM.ForOf(list, func(message goja.Value) bool { s.closeMessage(message); return true })
	}
}

func (s *session) closeMessage(value goja.Value) {
	if s.messageShape == nil {
		s.messageShape = s.loop.ClosedShape("a message", reflect.TypeFor[bus.Message]())
	}
	if err := value.ToObject(s.loop.VM).SetPrototype(s.messageShape); err != nil {
		s.loop.Throw(err)
	}
}
