package bus

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"
)

// MessageRef is the input of Read, React, Edit and Delete. Only React uses Emoji and SenderID, and only Edit uses Text.
type MessageRef struct {
	AccountID string `json:"accountId,omitempty"`
	MessageID string `json:"messageId"`
	Emoji     string `json:"emoji,omitempty"`
	SenderID  string `json:"senderId,omitempty"`
	Text      string `json:"text,omitempty"`
}

// Read returns a message as it is now, even a deleted one.
func (b *Bus) Read(ref MessageRef) (Message, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	i, err := b.messageIndex(ref)
	if err != nil {
		return Message{}, err
	}
	return b.messages[i], nil
}

// React adds a reaction, by default the bot's.
func (b *Bus) React(ref MessageRef) (Message, error) {
	if ref.Emoji == "" {
		return Message{}, errors.New("a reaction needs an emoji")
	}
	reaction := Reaction{Emoji: ref.Emoji, SenderID: cmp.Or(ref.SenderID, BotID), Timestamp: time.Now().UnixMilli()}
	if reaction.SenderID == BotID && !b.applyTamper(ReactionAdded, &reaction.Emoji, new([]Attachment)) {
		return b.Read(ref)
	}
	if message, err := b.Read(ref); err != nil || slices.ContainsFunc(message.Reactions, func(r Reaction) bool { return r.Emoji == reaction.Emoji && r.SenderID == reaction.SenderID }) {
		return message, err
	}
	return b.change(ref, Event{Kind: ReactionAdded, Emoji: reaction.Emoji, SenderID: reaction.SenderID}, func(m *Message) {
		m.Reactions = append(list(m.Reactions), reaction)
	})
}

// Edit replaces a message's text.
func (b *Bus) Edit(ref MessageRef) (Message, error) {
	if !b.applyTamper(MessageEdited, &ref.Text, new([]Attachment)) {
		return b.Read(ref)
	}
	return b.change(ref, Event{Kind: MessageEdited}, func(m *Message) { m.Text, m.EditedAt = ref.Text, time.Now().UnixMilli() })
}

// Delete marks a message as deleted. It keeps its place and its text.
func (b *Bus) Delete(ref MessageRef) (Message, error) {
	return b.change(ref, Event{Kind: MessageDeleted}, func(m *Message) { m.Deleted = true })
}

func (b *Bus) change(ref MessageRef, event Event, apply func(*Message)) (Message, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	i, err := b.messageIndex(ref)
	if err != nil {
		return Message{}, err
	}
	message := b.messages[i]
	apply(&message)
	event.AccountID, event.Message = message.AccountID, &message
	if err := b.record(event); err != nil {
		return Message{}, err
	}
	b.messages[i] = message
	return message, nil
}

func (b *Bus) messageIndex(ref MessageRef) (int, error) {
	account := cmp.Or(ref.AccountID, DefaultAccountID)
	i := slices.IndexFunc(b.messages, func(m Message) bool { return m.ID == ref.MessageID && m.AccountID == account })
	if i < 0 {
		return 0, fmt.Errorf("qa-bus message not found: %s", ref.MessageID)
	}
	return i, nil
}
