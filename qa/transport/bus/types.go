package bus

// The identities that a message has unless it names others.
const (
	DefaultAccountID = "default"
	BotID            = "openclaw"
	BotName          = "OpenClaw QA"
)

// Kind is the kind of a conversation.
type Kind string

// The kinds of conversation.
const (
	Direct  Kind = "direct"
	Channel Kind = "channel"
	Group   Kind = "group"
)

// Direction says who spoke, as the Gateway sees it.
type Direction string

// A chat user's message is inbound, and the bot's is outbound.
const (
	DirectionInbound  Direction = "inbound"
	DirectionOutbound Direction = "outbound"
)

// Conversation is a DM or a room. Unless the bus has KeyByKind, its id alone identifies it: the first kind that it is given sticks.
type Conversation struct {
	ID    string `json:"id"`
	Kind  Kind   `json:"kind"`
	Title string `json:"title,omitempty"`
}

// Message is a chat message. Times are Unix milliseconds.
type Message struct {
	ID            string         `json:"id"`
	AccountID     string         `json:"accountId"`
	Direction     Direction      `json:"direction"`
	Conversation  Conversation   `json:"conversation"`
	SenderID      string         `json:"senderId"`
	SenderName    string         `json:"senderName,omitempty"`
	SenderIsBot   bool           `json:"senderIsBot,omitempty"`
	Text          string         `json:"text"`
	Timestamp     int64          `json:"timestamp"`
	ThreadID      string         `json:"threadId,omitempty"`
	ThreadTitle   string         `json:"threadTitle,omitempty"`
	ReplyToID     string         `json:"replyToId,omitempty"`
	Deleted       bool           `json:"deleted,omitempty"`
	EditedAt      int64          `json:"editedAt,omitempty"`
	IsError       bool           `json:"isError,omitempty"`
	NativeCommand *NativeCommand `json:"nativeCommand,omitempty"`
	Attachments   []Attachment   `json:"attachments"`
	ToolCalls     []ToolCall     `json:"toolCalls,omitempty"`
	Reactions     []Reaction     `json:"reactions"`
	Poll          *Poll          `json:"poll,omitempty"`
	Location      *Location      `json:"location,omitempty"`
	Contact       *Contact       `json:"contact,omitempty"`
}

// NativeCommand marks a message as coming from the channel's own command menu.
type NativeCommand struct {
	Name string `json:"name"`
}

// Poll is a question with answers to choose from.
type Poll struct {
	Question string   `json:"question"`
	Options  []string `json:"options"`
}

// Location is a pin on a map, in degrees.
type Location struct {
	Latitude  float64 `json:"latitude"`
	Longitude float64 `json:"longitude"`
	Name      string  `json:"name,omitempty"`
	Address   string  `json:"address,omitempty"`
}

// Contact is a shared address card.
type Contact struct {
	Name  string `json:"name"`
	VCard string `json:"vcard"`
}

// Attachment is a file in a message. Kind is image, sticker, video, audio or file.
type Attachment struct {
	ID               string `json:"id"`
	Kind             string `json:"kind"`
	MimeType         string `json:"mimeType"`
	FileName         string `json:"fileName,omitempty"`
	ContentBase64    string `json:"contentBase64,omitempty"`
	URL              string `json:"url,omitempty"`
	Inline           bool   `json:"inline,omitempty"`
	Width            int    `json:"width,omitempty"`
	Height           int    `json:"height,omitempty"`
	DurationMs       int64  `json:"durationMs,omitempty"`
	AltText          string `json:"altText,omitempty"`
	Transcript       string `json:"transcript,omitempty"`
	MediaFactCarrier string `json:"mediaFactCarrier,omitempty"`
}

// ToolCall is a tool that ran in the turn behind a reply. The bus keeps the arguments' shape and none of their text.
type ToolCall struct {
	Name      string         `json:"name"`
	Arguments map[string]any `json:"arguments,omitempty"`
}

// Reaction is an emoji on a message.
type Reaction struct {
	Emoji     string `json:"emoji"`
	SenderID  string `json:"senderId"`
	Timestamp int64  `json:"timestamp"`
}

// Thread is a side conversation in a room.
type Thread struct {
	ID             string `json:"id"`
	AccountID      string `json:"accountId"`
	ConversationID string `json:"conversationId"`
	Title          string `json:"title"`
	CreatedAt      int64  `json:"createdAt"`
	CreatedBy      string `json:"createdBy"`
}

// EventKind says what an event changed.
type EventKind string

// The kinds of event.
const (
	InboundMessage  EventKind = "inbound-message"
	OutboundMessage EventKind = "outbound-message"
	ThreadCreated   EventKind = "thread-created"
	MessageEdited   EventKind = "message-edited"
	MessageDeleted  EventKind = "message-deleted"
	ReactionAdded   EventKind = "reaction-added"
)

// Event is one change, with the message or thread as that change left it.
type Event struct {
	Cursor    int64     `json:"cursor"`
	Kind      EventKind `json:"kind"`
	AccountID string    `json:"accountId"`
	Message   *Message  `json:"message,omitempty"`
	Thread    *Thread   `json:"thread,omitempty"`
	Emoji     string    `json:"emoji,omitempty"`
	SenderID  string    `json:"senderId,omitempty"`
}

// Snapshot is the bus at one moment, in insertion order. Later changes do not show in it. What its
// messages and events point to is shared between snapshots, so treat that as read-only.
type Snapshot struct {
	Cursor        int64          `json:"cursor"`
	Conversations []Conversation `json:"conversations"`
	Threads       []Thread       `json:"threads"`
	Messages      []Message      `json:"messages"`
	Events        []Event        `json:"events"`
}
