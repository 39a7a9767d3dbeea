package remote

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/clawqa/clawqa/qa/transport/bus"
)

// Outgoing is a chat user's message. Its conversation, sender and thread are a scenario's labels.
type Outgoing struct {
	bus.Inbound
	// Thread is the channel's id for Inbound.ThreadID. If only that is set, the driver opens a thread.
	Thread string
	// ReplyTo is the message that Inbound.ReplyToID names, and Quoted that message on the bus.
	ReplyTo Ref
	Quoted  bus.Message
}

// Sent is where a message went. For one in a thread, Chat is the thread's room.
type Sent struct {
	Ref
	Thread string
}

// Said is a message of the bot's, in the channel's ids. For one in a thread, Chat is the thread's room.
type Said struct {
	Ref
	// Kind matters only in a chat that no scenario has written to. Empty means a DM.
	Kind        bus.Kind
	Thread      string
	ReplyTo     string
	Text        string
	Attachments []bus.Attachment
	Poll        *bus.Poll
}

// Inject implements transport.Adapter.
func (m *Mirror) Inject(ctx context.Context, in bus.Inbound) (bus.Message, error) {
	in.AccountID, in.Timestamp = m.config.AccountID, time.Now().UnixMilli()
	out, err := m.address(in)
	if err != nil {
		return bus.Message{}, err
	}
	var sent Sent
	err = m.request(ctx, func(ctx context.Context) (err error) {
		sent, err = m.config.Driver.Send(ctx, out)
		return err
	})

	m.mu.Lock()
	defer m.mu.Unlock()
	defer m.releaseHeld()
	if err != nil {
		return bus.Message{}, err
	}
	message, err := m.bus.AddInbound(in)
	if err != nil {
		return bus.Message{}, err
	}
	m.chats[sent.Chat] = message.Conversation
	m.remember(sent.Ref, message.ID)
	if in.ThreadID != "" && sent.Thread != "" {
		m.threads[Ref{sent.Chat, sent.Thread}], m.threadIDs[in.ThreadID] = in.ThreadID, sent.Thread
	}
	return message, nil
}

// address resolves a message's labels and counts it as being sent.
func (m *Mirror) address(in bus.Inbound) (out Outgoing, err error) {
	// What the bus would refuse must not reach the channel.
	if _, err := bus.New().AddInbound(in); err != nil {
		return out, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	out = Outgoing{Inbound: in, Thread: m.threadIDs[in.ThreadID], ReplyTo: m.refs[in.ReplyToID]}
	if in.ReplyToID != "" {
		if out.Quoted, err = m.bus.Read(m.busRef(in.ReplyToID)); err != nil {
			return out, fmt.Errorf("replyToId: %w", err)
		}
	}
	m.sending++
	return out, nil
}

func (m *Mirror) releaseHeld() {
	if m.sending--; m.sending > 0 {
		return
	}
	for _, report := range m.held {
		report()
	}
	m.held = nil
}

// report runs a change to the bus, in order. The bus itself remembers an overflow.
func (m *Mirror) report(change func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.sending > 0 {
		m.held = append(m.held, change)
		return
	}
	change()
}

func (m *Mirror) busRef(busID string) bus.MessageRef {
	return bus.MessageRef{AccountID: m.config.AccountID, MessageID: busID}
}

// Saw records a message of the bot's. The same one again is an edit if its text has changed, and otherwise nothing,
// so a driver that polls may report all that it reads.
func (m *Mirror) Saw(said Said) {
	seenAt := time.Now().UnixMilli()
	m.report(func() {
		if busID, known := m.messages[said.Ref]; known {
			m.edit(busID, said.Text)
			return
		}
		message, err := m.bus.AddOutbound(bus.Outbound{
			AccountID: m.config.AccountID, To: m.conversation(said.Chat, cmp.Or(said.Kind, bus.Direct)).Target(),
			Text: said.Text, Timestamp: seenAt, Attachments: said.Attachments, Poll: said.Poll,
			ThreadID: m.thread(said.Chat, said.Thread), ReplyToID: m.quoted(said),
		})
		if err != nil {
			m.Fail(err)
			return
		}
		m.remember(said.Ref, message.ID)
	})
}

// quoted returns the bus id of the message that said replies to, "unknown" if the bus lacks it, or "" if said is no
// reply.
func (m *Mirror) quoted(said Said) string {
	if said.ReplyTo == "" {
		return ""
	}
	return cmp.Or(m.messages[Ref{said.Chat, said.ReplyTo}], "unknown")
}

func (m *Mirror) edit(busID, text string) {
	ref := m.busRef(busID)
	if message, err := m.bus.Read(ref); err == nil && message.Text != text {
		ref.Text = text
		_, _ = m.bus.Edit(ref)
	}
}

// SawEdit records a new text for a message. One that the bus does not have is ignored, here and below.
func (m *Mirror) SawEdit(ref Ref, text string) { m.report(func() { m.edit(m.messages[ref], text) }) }

// SawDeletion records that a message has gone.
func (m *Mirror) SawDeletion(ref Ref) {
	m.report(func() {
		if message, err := m.bus.Read(m.busRef(m.messages[ref])); err == nil && !message.Deleted {
			_, _ = m.bus.Delete(m.busRef(message.ID))
		}
	})
}

// SawReaction records a reaction of the bot's.
func (m *Mirror) SawReaction(ref Ref, emoji string) {
	m.report(func() {
		reaction := m.busRef(m.messages[ref])
		reaction.Emoji = emoji
		_, _ = m.bus.React(reaction)
	})
}
