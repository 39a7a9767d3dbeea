package qachannel

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/qa/transport/bus"
)

// actionArgs is every argument of every action, under both the names that flows use and those of the agent's message tool.
type actionArgs struct {
	To         string `json:"to"`
	Target     string `json:"target"`
	ChannelID  string `json:"channelId"`
	ThreadID   string `json:"threadId"`
	MessageID  string `json:"messageId"`
	ReplyTo    string `json:"replyTo"`
	Message    string `json:"message"`
	Text       string `json:"text"`
	Title      string `json:"title"`
	ThreadName string `json:"threadName"`
	Emoji      string `json:"emoji"`
	Query      string `json:"query"`
	Limit      int    `json:"limit"`
}

// action is a request whose destination has been worked out. The conversation's id is empty if it names none.
type action struct {
	actionArgs
	state         *bus.Bus
	conversation  bus.Conversation
	threadsByRoom bool
}

var actions = map[string]func(action) (map[string]any, error){
	"send":          action.send,
	"thread-create": action.createThread,
	"thread-reply":  action.replyInThread,
	"react":         func(a action) (map[string]any, error) { return a.onMessage(a.state.React) },
	"edit":          action.edit,
	"delete":        func(a action) (map[string]any, error) { return a.onMessage(a.state.Delete) },
	"read":          action.read,
	"reactions":     func(a action) (map[string]any, error) { return a.onMessage(a.state.Read) },
	"search":        action.search,
}

func (a *adapter) Action(_ context.Context, name string, args map[string]any) (map[string]any, error) {
	run, known := actions[name]
	if !known {
		return nil, fmt.Errorf("qa-channel has no action %q: use one of %s", name, strings.Join(slices.Sorted(maps.Keys(actions)), ", "))
	}
	request, err := parseAction(a.state, args)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	request.threadsByRoom = a.policy.ThreadsByRoom
	payload, err := run(request)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return payload, nil
}

func parseAction(state *bus.Bus, args map[string]any) (action, error) {
	a := action{state: state}
	encoded, err := json.Marshal(args)
	if err != nil {
		return action{}, err
	}
	if err := json.Unmarshal(encoded, &a.actionArgs); err != nil {
		return action{}, err
	}
	a.Text = cmp.Or(a.Message, a.Text)
	destination := strings.TrimSpace(cmp.Or(a.To, a.ChannelID, a.Target))
	if destination == "" {
		return a, nil
	}
	conversation, threadID, err := bus.ParseTarget(destination)
	if a.To == "" && conversation.ID == destination {
		conversation.Kind = bus.Channel // Only in `to` is a bare id a DM.
	}
	a.conversation, a.ThreadID = conversation, cmp.Or(a.ThreadID, threadID)
	return a, err
}

func (a action) send() (map[string]any, error) {
	if a.conversation.ID == "" || strings.TrimSpace(a.Text) == "" {
		return nil, errors.New("give a destination (to, channelId or target) and a message")
	}
	message, err := a.state.AddOutbound(bus.Outbound{To: a.conversation.Target(), Text: a.Text, ThreadID: a.ThreadID, ReplyToID: a.ReplyTo})
	return map[string]any{"message": message}, err
}

func (a action) createThread() (map[string]any, error) {
	if a.conversation.ID == "" {
		return nil, errors.New("give a channelId")
	}
	if a.threadsByRoom && a.conversation.Kind != bus.Channel {
		return nil, errors.New("only a channel has threads")
	}
	thread, err := a.state.CreateThread(bus.NewThread{ConversationID: a.conversation.ID, Title: cmp.Or(a.Title, a.ThreadName, "QA thread")})
	if err == nil && strings.TrimSpace(a.Text) != "" {
		a.ThreadID = thread.ID
		_, err = a.send()
	}
	target := "thread:" + thread.ConversationID + "/" + thread.ID
	if a.threadsByRoom {
		target = a.conversation.Target()
	}
	return map[string]any{"thread": thread, "target": target, "threadId": thread.ID}, err
}

func (a action) replyInThread() (map[string]any, error) {
	if a.ThreadID == "" {
		return nil, errors.New("give a threadId")
	}
	sent, err := a.send()
	if message, posted := sent["message"].(bus.Message); posted {
		sent["receipt"] = map[string]any{
			"primaryPlatformMessageId": message.ID, "platformMessageIds": []string{message.ID}, "threadId": a.ThreadID, "sentAt": message.Timestamp,
			"parts": []map[string]any{{"platformMessageId": message.ID, "kind": "text", "index": 0, "threadId": a.ThreadID}},
		}
	}
	return sent, err
}

func (a action) edit() (map[string]any, error) {
	if strings.TrimSpace(a.Text) == "" {
		return nil, errors.New("give the new text")
	}
	return a.onMessage(a.state.Edit)
}

func (a action) read() (map[string]any, error) {
	if a.MessageID == "" && a.conversation.ID != "" {
		return a.search()
	}
	return a.onMessage(a.state.Read)
}

func (a action) search() (map[string]any, error) {
	query := bus.Query{Query: a.Query, ConversationID: a.conversation.ID, ThreadID: a.ThreadID, Limit: a.Limit}
	return map[string]any{"messages": a.state.Search(query)}, nil
}

// onMessage keeps an action inside the conversation that it names. The Gateway lets an agent name only
// the conversation that it is in, and relies on the channel for the rest.
func (a action) onMessage(do func(bus.MessageRef) (bus.Message, error)) (map[string]any, error) {
	if a.MessageID == "" {
		return nil, errors.New("give a messageId")
	}
	ref := bus.MessageRef{MessageID: a.MessageID, Emoji: a.Emoji, Text: a.Text}
	message, err := a.state.Read(ref)
	if err != nil {
		return nil, err
	}
	if a.conversation.ID != "" && a.conversation.ID != message.Conversation.ID {
		return nil, fmt.Errorf("message %s is not in conversation %q", a.MessageID, a.conversation.ID)
	}
	if a.ThreadID != "" && a.ThreadID != message.ThreadID {
		return nil, fmt.Errorf("message %s is not in thread %q", a.MessageID, a.ThreadID)
	}
	if a.threadsByRoom && message.Deleted {
		return nil, fmt.Errorf("message %s was deleted", a.MessageID)
	}
	message, err = do(ref)
	return map[string]any{"message": message}, err
}
