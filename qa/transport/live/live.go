// Package live is what the drivers for public chat services share. Each has one account of its own, in one room with
// the account under test. It posts through the lab's Writes, polls the room, and in the end deletes what it posted.
package live

import (
	"context"
	"maps"
	"strings"
	"time"

	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/transport/bus"
)

// Driver is the value of spec.transport.driver.
const Driver = "live"

// ServiceSpec describes one service.
type ServiceSpec struct {
	// Channel names the Gateway's channel, the kind of credential and the runner.
	Channel string
	// RootlessThreads is true if a thread does not start from a message.
	RootlessThreads bool
	// Classify wraps the errors that say what became of a request, with Refused or Limited.
	Classify func(error) error
	// Open checks both accounts and the room.
	Open func(ctx context.Context, link *Link) (Service, error)
	// Pace is the zero value except in tests.
	Pace Pace
}

// Pace is a driver's timing.
type Pace struct {
	// Poll is the pause between two reads of the room, and Answer how long a server may take over one request.
	Poll, Answer time.Duration
	// Delivery is how long the service may take to give the Gateway a message. None of them says when it has.
	Delivery time.Duration
}

// defaultPace stays under 50 reads a minute, the lowest limit among the services.
var defaultPace = Pace{Poll: 1300 * time.Millisecond, Answer: 20 * time.Second, Delivery: 5 * time.Second}

// Service is the room as the driver's account sees it. Each write is one request, and is never repeated.
type Service interface {
	// Accounts gives the ids that an allowlist takes.
	Accounts() (driver, sut string)
	// Config is the Gateway's channels.<channel>.
	Config(Access) map[string]any
	// Post returns the id of the new message.
	Post(ctx context.Context, post Post) (string, error)
	// Delete succeeds for a message that has already gone.
	Delete(ctx context.Context, thread, id string) error
	// Read returns the undeleted messages since the lab started, oldest first. It makes its requests with Ask.
	Read(ctx context.Context) ([]Message, error)
}

// The optional parts of a Service, besides io.Closer, transport.Environer, transport.Limited and transport.StandIn.
type (
	// Threader has threads that are more than the replies to a message.
	Threader interface {
		OpenThread(ctx context.Context, root, title string) (string, error)
		CloseThread(ctx context.Context, id string) error
	}
)

// Access is a scenario's policy in the service's ids.
type Access struct {
	// Sender is the one account that the Gateway answers.
	Sender         string
	RequireMention bool
	// ReplyToMode is "off" or "all".
	ReplyToMode string
}

// Post is a message of the driver's, in the service's ids.
type Post struct {
	Text            string
	Thread, ReplyTo string
	// Command is true if Text is a native command.
	Command bool
	// At tells this post from an equal one. It stays the same when a rate limit defers the post.
	At time.Time
}

// Message is a message in the room, from anyone.
type Message struct {
	ID, Sender      string
	Thread, ReplyTo string
	Text            string
	Attachments     []bus.Attachment
	// Replies is set on the start of a thread that must be read apart, and changes when that gains or loses a message.
	Replies string
}

// File describes an attachment. Its content stays on the service.
func File(id, name, mimeType string) bus.Attachment {
	kind, _, _ := strings.Cut(mimeType, "/")
	if kind != "image" && kind != "video" && kind != "audio" {
		kind = "file"
	}
	return bus.Attachment{ID: id, Kind: kind, MimeType: mimeType, FileName: name}
}

// Code returns the driver for the channel's description.
func (l ServiceSpec) Code(described transport.Factory) transport.Code {
	// Each of these drivers can post in a thread. A gap there is only about where the bot answers.
	unsendable := maps.Clone(described.Lacks)
	delete(unsendable, catalog.Threads)
	return transport.Code{
		New: func(ctx context.Context, options transport.Options) (transport.Adapter, error) {
			return l.start(ctx, unsendable, options)
		},
		PrepareFlow: func(ctx context.Context, made transport.Adapter, _ transport.FlowSetup) (transport.Prepared, error) {
			return transport.Prepared{}, made.(*adapter).trimBacklog(ctx)
		},
	}
}
