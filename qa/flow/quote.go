package flow

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/clawqa/clawqa/internal/text"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/transport/bus"
)

// excerpt is a text from the Gateway, redacted and shortened, for a message.
func (s *session) excerpt(raw string) string {
	return text.Ends(s.Redact(strings.TrimSpace(raw)), 1000)
}

// ending is the redacted end of a text from the Gateway, for a message.
func (s *session) ending(raw string) string {
	return text.Tail(s.Redact(strings.TrimSpace(raw)), 1500)
}

// compactJSON shows a value in a message.
func compactJSON(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return fmt.Sprint(value)
	}
	return strings.TrimSpace(text.String())
}

// quote gives a message for a result: its text, or only its shape on a lane that hides content.
func (s *session) quote(message bus.Message) string {
	if transport.HidesContent(s.Transport) {
		return shapeOfMessage(message)
	}
	return s.excerpt(message.Text)
}

// transcriptLine is formatMessage for a result.
func (s *session) transcriptLine(message bus.Message) string {
	if transport.HidesContent(s.Transport) {
		message.Text, message.Attachments = shapeOfMessage(message), nil
	}
	return formatMessage(message)
}

func shapeOfMessage(message bus.Message) string {
	parts := []string{fmt.Sprintf("%d characters", utf8.RuneCountInString(message.Text))}
	for _, file := range message.Attachments {
		parts = append(parts, file.Kind)
	}
	for _, part := range []struct {
		name    string
		present bool
	}{
		{"poll", message.Poll != nil}, {"location", message.Location != nil}, {"contact", message.Contact != nil},
		{"quotes a message", message.ReplyToID != ""}, {fmt.Sprintf("%d reactions", len(message.Reactions)), len(message.Reactions) > 0},
	} {
		if part.present {
			parts = append(parts, part.name)
		}
	}
	return "<" + strings.Join(parts, ", ") + ">"
}
