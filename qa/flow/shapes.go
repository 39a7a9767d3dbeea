package flow

import (
	"reflect"

	"github.com/dop251/goja"

	"github.com/clawqa/clawqa/qa/openclaw/transcript"
	"github.com/clawqa/clawqa/qa/transport/bus"
)

// closeShapes makes it a script error to read a field that our own records do not have. The value would be undefined, so a
// check that it differs from something would always pass.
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
	case []transcript.ToolCall:
		s.eachOf(value, closeAs[transcript.ToolCall](s, "a session's tool call"))
	case transcript.Summary:
		closeAs[transcript.Summary](s, "a transcript's summary")(value)
	case sequence:
		s.closeMessage(member("final"))
	}
}

func (s *session) closeMessages(list goja.Value) { s.eachOf(list, s.closeMessage) }

func (s *session) eachOf(list goja.Value, do func(goja.Value)) {
	if list != nil && isArray(list) {
		s.loop.VM.ForOf(list, func(item goja.Value) bool { do(item); return true })
	}
}

func (s *session) closeMessage(value goja.Value) {
	message := value.ToObject(s.loop.VM)
	closeAs[bus.Conversation](s, "a conversation")(message.Get("conversation"))
	s.eachOf(message.Get("attachments"), closeAs[bus.Attachment](s, "an attachment"))
	s.eachOf(message.Get("reactions"), closeAs[bus.Reaction](s, "a reaction"))
	s.eachOf(message.Get("toolCalls"), closeAs[bus.ToolCall](s, "a tool call"))
	if mark := message.Get("isError"); mark != nil && mark.ToBoolean() {
		// A flow that reads the mark has looked at the failure. It is not enumerable, so that a mere copy does not read it.
		text := message.Get("text").String()
		read := s.loop.VM.ToValue(func() bool { s.failedTurns.searchedIn(text); return true })
		if err := message.DefineAccessorProperty("isError", read, nil, goja.FLAG_TRUE, goja.FLAG_FALSE); err != nil {
			s.loop.Throw(err)
		}
	}
	closeAs[bus.Message](s, "a message")(message)
}

func closeAs[T any](s *session, what string) func(goja.Value) {
	return func(value goja.Value) {
		if s.shapes[what] == nil {
			s.shapes[what] = s.loop.ClosedShape(what, reflect.TypeFor[T]())
		}
		if err := value.ToObject(s.loop.VM).SetPrototype(s.shapes[what]); err != nil {
			s.loop.Throw(err)
		}
	}
}
