package live

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/clawqa/clawqa/internal/pause"
	"github.com/clawqa/clawqa/qa/transport/remote"
)

// threadTitle is used in place of the scenario's title, which could mention the bot and trigger a reply.
const threadTitle = "clawqa thread"

var errNoID = errors.New("the answer has no id")

func (a *adapter) Send(ctx context.Context, out remote.Outgoing) (sent remote.Sent, err error) {
	sent.Chat, sent.Thread = room, out.Thread
	if out.ThreadID != "" && out.Thread == "" {
		if sent.Thread, err = a.openThread(ctx); err != nil {
			return sent, err
		}
	}
	sent.ID, err = a.post(ctx, Post{Text: out.Text, Thread: sent.Thread, ReplyTo: out.ReplyTo.ID, Command: out.NativeCommand != nil})
	return sent, err
}

func (a *adapter) post(ctx context.Context, post Post) (string, error) {
	post.At = time.Now()
	return a.create(ctx, "message",
		func(ctx context.Context) (string, error) {
			id, err := a.service.Post(ctx, post)
			a.mu.Lock()
			defer a.mu.Unlock()
			a.delivered = time.Now().Add(a.link.Pace.Delivery)
			return id, err
		},
		func(ctx context.Context, id string) error { return a.service.Delete(ctx, post.Thread, id) })
}

func (a *adapter) WaitDelivered(ctx context.Context) error {
	a.mu.Lock()
	left := time.Until(a.delivered)
	a.mu.Unlock()
	return pause.For(ctx, left)
}

func (a *adapter) openThread(ctx context.Context) (root string, err error) {
	if !a.spec.RootlessThreads {
		if !a.policy.RequireGroupMention {
			return "", errors.New("a new thread needs transportPolicy.requireGroupMention, or the bot would answer the message that starts it")
		}
		if root, err = a.post(ctx, Post{Text: threadTitle}); err != nil {
			return "", err
		}
	}
	threader, ok := a.service.(Threader)
	if !ok {
		return root, nil
	}
	return a.create(ctx, "thread", func(ctx context.Context) (string, error) { return threader.OpenThread(ctx, root, threadTitle) }, threader.CloseThread)
}

// create makes a fixture on the service. Once the service has returned its id, the driver removes it later, even if ctx
// has ended by then.
func (a *adapter) create(ctx context.Context, kind string, send func(context.Context) (string, error), undo func(context.Context, string) error) (string, error) {
	made := &fixture{name: fmt.Sprintf("%s %d", kind, a.fixtures.serial.Add(1)), isMessage: kind == "message", undo: undo}
	err := a.link.Write(ctx, made.name, func(ctx context.Context) (err error) {
		if made.id, err = send(ctx); err != nil {
			return err
		}
		if made.id == "" {
			return errNoID
		}
		a.fixtures.add(made)
		return nil
	})
	if err != nil {
		return "", fmt.Errorf("send %s: %w", made.name, err)
	}
	return made.id, nil
}
