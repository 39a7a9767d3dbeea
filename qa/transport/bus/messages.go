package bus

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"
)

// Inbound is what a chat user says. An empty SenderID stands for a sender whom the channel cannot identify.
type Inbound struct {
	AccountID     string         `json:"accountId,omitempty"`
	Conversation  Conversation   `json:"conversation"`
	SenderID      string         `json:"senderId"`
	SenderName    string         `json:"senderName,omitempty"`
	SenderIsBot   bool           `json:"senderIsBot,omitempty"`
	Text          string         `json:"text"`
	Timestamp     int64          `json:"timestamp,omitempty"`
	ThreadID      string         `json:"threadId,omitempty"`
	ThreadTitle   string         `json:"threadTitle,omitempty"`
	ReplyToID     string         `json:"replyToId,omitempty"`
	NativeCommand *NativeCommand `json:"nativeCommand,omitempty"`
	Attachments   []Attachment   `json:"attachments,omitempty"`
	ToolCalls     []ToolCall     `json:"toolCalls,omitempty"`
	Poll          *Poll          `json:"poll,omitempty"`
	Location      *Location      `json:"location,omitempty"`
	Contact       *Contact       `json:"contact,omitempty"`
	// On chooses among the accounts of a channel that stands in for the user's.
	On string `json:"on,omitempty"`
	// Overlap hands the message over even while the Gateway works on an earlier one.
	Overlap bool `json:"overlap,omitempty"`
}

// Outbound is what the bot says. To is a target, as ParseTarget reads it.
type Outbound struct {
	AccountID   string       `json:"accountId,omitempty"`
	To          string       `json:"to"`
	SenderID    string       `json:"senderId,omitempty"`
	SenderName  string       `json:"senderName,omitempty"`
	Text        string       `json:"text"`
	Timestamp   int64        `json:"timestamp,omitempty"`
	ThreadID    string       `json:"threadId,omitempty"`
	ReplyToID   string       `json:"replyToId,omitempty"`
	IsError     bool         `json:"isError,omitempty"`
	Attachments []Attachment `json:"attachments,omitempty"`
	ToolCalls   []ToolCall   `json:"toolCalls,omitempty"`
	Poll        *Poll        `json:"poll,omitempty"`
}

// NewThread is the input of CreateThread.
type NewThread struct {
	AccountID      string `json:"accountId,omitempty"`
	ConversationID string `json:"conversationId"`
	Title          string `json:"title"`
	CreatedBy      string `json:"createdBy,omitempty"`
}

// Check returns an error if the message has no valid conversation.
func (in Inbound) Check() error {
	if in.Conversation.ID == "" {
		return errors.New("an inbound message needs conversation.id")
	}
	if !slices.Contains([]Kind{Direct, Channel, Group}, in.Conversation.Kind) {
		return fmt.Errorf("conversation.kind is %q: use direct, channel or group", in.Conversation.Kind)
	}
	return nil
}

// AddInbound records a chat user's message. To have the Gateway receive one, use Adapter.Inject.
func (b *Bus) AddInbound(in Inbound) (Message, error) {
	if err := in.Check(); err != nil {
		return Message{}, err
	}
	return b.add(InboundMessage, Message{
		AccountID: in.AccountID, Direction: DirectionInbound, Conversation: in.Conversation,
		SenderID: in.SenderID, SenderName: in.SenderName, SenderIsBot: in.SenderIsBot,
		Text: in.Text, Timestamp: in.Timestamp, ThreadID: in.ThreadID, ThreadTitle: in.ThreadTitle, ReplyToID: in.ReplyToID,
		NativeCommand: in.NativeCommand, Attachments: in.Attachments, ToolCalls: in.ToolCalls,
		Poll: in.Poll, Location: in.Location, Contact: in.Contact,
	})
}

// AddOutbound records a message of the bot's.
func (b *Bus) AddOutbound(out Outbound) (Message, error) {
	conversation, threadID, err := ParseTarget(out.To)
	if err != nil {
		return Message{}, err
	}
	return b.add(OutboundMessage, Message{
		AccountID: out.AccountID, Direction: DirectionOutbound, Conversation: conversation,
		SenderID: cmp.Or(out.SenderID, BotID), SenderName: cmp.Or(out.SenderName, BotName),
		Text: out.Text, Timestamp: out.Timestamp, ThreadID: cmp.Or(out.ThreadID, threadID), ReplyToID: out.ReplyToID,
		IsError: out.IsError, Attachments: out.Attachments, ToolCalls: out.ToolCalls, Poll: out.Poll,
	})
}

func (b *Bus) add(kind EventKind, message Message) (Message, error) {
	message.ID = uuid.NewString()
	message.AccountID = cmp.Or(message.AccountID, DefaultAccountID)
	message.Timestamp = cmp.Or(message.Timestamp, time.Now().UnixMilli())
	message.ToolCalls = redactToolCalls(message.ToolCalls)
	message.Reactions = []Reaction{}
	message.Attachments = list(message.Attachments)
	for i := range message.Attachments {
		attachment := &message.Attachments[i]
		if _, err := base64.StdEncoding.DecodeString(attachment.ContentBase64); err != nil {
			return Message{}, fmt.Errorf("attachments[%d].contentBase64: %w", i, err)
		}
		attachment.ID = cmp.Or(attachment.ID, uuid.NewString())
	}

	if kind == OutboundMessage && !b.applyTamper(kind, &message.Text, &message.Attachments) {
		return message, nil
	}

	b.mu.Lock()
	defer b.mu.Unlock()
	message.Conversation = b.resolve(message.Conversation, b.KeyByKind && kind == InboundMessage)
	if err := b.record(Event{Kind: kind, AccountID: message.AccountID, Message: &message}); err != nil {
		return Message{}, err
	}
	b.remember(message.Conversation)
	b.messages = append(b.messages, message)
	return message, nil
}

// CreateThread opens a thread in a room.
func (b *Bus) CreateThread(in NewThread) (Thread, error) {
	if in.ConversationID == "" {
		return Thread{}, errors.New("a thread needs conversationId")
	}
	thread := Thread{
		ID: "thread-" + uuid.NewString(), AccountID: cmp.Or(in.AccountID, DefaultAccountID), ConversationID: in.ConversationID,
		Title: in.Title, CreatedAt: time.Now().UnixMilli(), CreatedBy: cmp.Or(in.CreatedBy, BotID),
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if err := b.record(Event{Kind: ThreadCreated, AccountID: thread.AccountID, Thread: &thread}); err != nil {
		return Thread{}, err
	}
	b.remember(b.resolve(Conversation{ID: in.ConversationID, Kind: Channel}, b.KeyByKind))
	b.threads = append(b.threads, thread)
	return thread, nil
}

// resolve gives a conversation the kind and title that it already has. With keepKind, one of another kind is another conversation.
func (b *Bus) resolve(conversation Conversation, keepKind bool) Conversation {
	i := b.conversationIndex(conversation)
	if i < 0 && !keepKind {
		i = slices.IndexFunc(b.conversations, func(c Conversation) bool { return c.ID == conversation.ID })
	}
	if i >= 0 {
		conversation.Kind = b.conversations[i].Kind
		conversation.Title = cmp.Or(b.conversations[i].Title, conversation.Title)
	}
	return conversation
}

func (b *Bus) remember(conversation Conversation) {
	if i := b.conversationIndex(conversation); i >= 0 {
		b.conversations[i] = conversation
		return
	}
	b.conversations = append(b.conversations, conversation)
}

func (b *Bus) conversationIndex(sought Conversation) int {
	return slices.IndexFunc(b.conversations, func(c Conversation) bool { return c.ID == sought.ID && c.Kind == sought.Kind })
}
