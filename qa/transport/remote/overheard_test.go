package remote

import (
	"fmt"
	"testing"

	"github.com/clawqa/clawqa/qa/transport/bus"
)

func TestOnlyARoomsLastUnaddressedMessageIsOverheard(t *testing.T) {
	room := bus.Conversation{ID: "room", Kind: bus.Group}
	chatter := bus.Message{Direction: bus.DirectionInbound, Conversation: room, Text: "hello"}
	mention := bus.Message{Direction: bus.DirectionInbound, Conversation: room, Text: Mention + " hello"}
	answer := bus.Message{Direction: bus.DirectionOutbound, Conversation: room}
	inThread := func(m bus.Message) bus.Message { m.ThreadID = "t"; return m }
	for name, c := range map[string]struct {
		messages []bus.Message
		want     string
	}{
		"chatter":                  {[]bus.Message{mention, answer, chatter}, "room"},
		"chatter in a thread":      {[]bus.Message{inThread(chatter), mention, answer}, "room"},
		"answered":                 {[]bus.Message{chatter, answer}, ""},
		"answered in a thread":     {[]bus.Message{chatter, inThread(answer)}, ""},
		"followed by a mention":    {[]bus.Message{chatter, mention}, ""},
		"an unanswered direct one": {[]bus.Message{{Direction: bus.DirectionInbound, Conversation: bus.Conversation{ID: "ana", Kind: bus.Direct}}}, ""},
	} {
		for i := range c.messages {
			c.messages[i].ID = fmt.Sprint(i)
		}
		if got := overheard(c.messages); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
