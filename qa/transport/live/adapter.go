package live

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/transport/bus"
	"github.com/clawqa/clawqa/qa/transport/remote"
	"github.com/clawqa/clawqa/qa/verdict"
)

const (
	// room is the id that this package uses for the one chat that a live driver has.
	room = "room"
	// driverLabel is the driver's account in a scenario's allowlist.
	driverLabel = "driver"
)

type adapter struct {
	*remote.Mirror
	spec     ServiceSpec
	lacks    catalog.Gaps
	policy   transport.Policy
	link     *Link
	service  Service
	fixtures fixtures
	watch    *watch

	mu sync.Mutex
	// first is the first message since the last reset. Its labels are the room's and the account's.
	first bus.Inbound
	// delivered is when the Gateway should have all that was posted.
	delivered time.Time
}

func (l ServiceSpec) start(ctx context.Context, lacks catalog.Gaps, options transport.Options) (_ transport.Adapter, err error) {
	a := &adapter{spec: l, lacks: lacks, policy: options.Policy}
	a.Mirror = remote.New(remote.Config{Channel: l.Channel, AccountID: bus.DefaultAccountID, Driver: a, GatewayWork: options.GatewayWork})
	defer func() {
		if err != nil {
			err = &verdict.Failure{Reason: verdict.ReasonTransportUnavailable, Message: fmt.Sprintf("the %s driver: %v", l.Channel, err)}
		}
	}()
	if a.link, err = l.link(options); err != nil {
		return nil, err
	}
	if a.service, err = l.Open(ctx, a.link); err == nil {
		a.watch, err = a.startWatch(ctx)
	}
	if err != nil {
		_ = a.Close() // The first error is the cause.
		return nil, err
	}
	return a, nil
}

func (a *adapter) admits(label string) bool {
	return len(a.policy.SenderAllowlist) == 0 || slices.Contains(a.policy.SenderAllowlist, label)
}

func (a *adapter) GatewayConfig() map[string]any {
	driver, sut := a.service.Accounts()
	access := Access{Sender: driver, RequireMention: a.policy.RequireGroupMention, ReplyToMode: "all"}
	if !a.admits(driverLabel) {
		// An empty list can mean anyone, so it names the one account that is never answered.
		access.Sender = sut
	}
	if a.policy.TopLevelReplies {
		access.ReplyToMode = "off"
	}
	return openclaw.Channel{ID: a.spec.Channel, Settings: a.service.Config(access), BotInARoom: true}.Config()
}

func (a *adapter) GatewayEnv() map[string]string {
	if environer, ok := a.service.(transport.Environer); ok {
		return environer.GatewayEnv()
	}
	return nil
}

func (a *adapter) IsStandIn() bool {
	standIn, ok := a.service.(transport.StandIn)
	return a.link.Endpoint != "" || ok && standIn.IsStandIn()
}

func (a *adapter) Lacks() catalog.Gaps {
	if limited, ok := a.service.(transport.Limited); ok {
		return limited.Lacks()
	}
	return nil
}

// trimBacklog deletes the driver's posts between scenarios, so that the teardown has few left.
func (a *adapter) trimBacklog(ctx context.Context) error {
	if a.fixtures.count() > maxBacklog {
		return a.fixtures.remove(ctx, a.link)
	}
	return nil
}

// Inject refuses what it could send only as something else, since a scenario would then judge the wrong thing.
func (a *adapter) Inject(ctx context.Context, in bus.Inbound) (bus.Message, error) {
	if err := transport.CheckGaps(a.spec.Channel, a.lacks, in); err != nil {
		return bus.Message{}, err
	}
	if why := a.whyUnsendable(in); why != "" {
		return bus.Message{}, transport.CannotSend(a.spec.Channel, why)
	}
	return a.Mirror.Inject(ctx, in)
}

func (a *adapter) whyUnsendable(in bus.Inbound) string {
	a.mu.Lock()
	defer a.mu.Unlock()
	switch {
	case cmp.Or(a.first.Conversation.ID, in.Conversation.ID) != in.Conversation.ID:
		return fmt.Sprintf("%q is a second room, and %s", in.Conversation.ID, a.lacks[catalog.DirectMessages])
	case in.SenderID == "":
		return "it has no senderId"
	case cmp.Or(a.first.SenderID, in.SenderID) != in.SenderID:
		return fmt.Sprintf("%q is a second sender, and %s", in.SenderID, a.lacks[catalog.SecondSender])
	case a.admits(in.SenderID) != a.admits(driverLabel):
		return fmt.Sprintf("the allowlist treats %q unlike %q, and %s", in.SenderID, driverLabel, a.lacks[catalog.SecondSender])
	case len(in.Attachments) > 0 || in.Poll != nil || in.Location != nil || in.Contact != nil:
		return "the driver sends only text"
	}
	a.first = in
	return ""
}

func (a *adapter) Reset(ctx context.Context) error {
	if err := a.Mirror.Reset(ctx); err != nil {
		return err
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.first = bus.Inbound{}
	return nil
}

func (a *adapter) Sync(ctx context.Context) error { return a.watch.sync(ctx) }

func (a *adapter) CleanupAfterGatewayStop(ctx context.Context) error {
	a.watch.stop()
	return a.fixtures.remove(ctx, a.link)
}

func (a *adapter) Close() error {
	defer a.link.pool.CloseIdleConnections()
	if a.watch != nil {
		a.watch.stop()
	}
	if closer, ok := a.service.(io.Closer); ok {
		return closer.Close()
	}
	return nil
}
