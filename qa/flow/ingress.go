package flow

import (
	"context"
	"time"

	"github.com/clawqa/clawqa/qa/transport"
)

// awaitIngress waits for the queue in which OpenClaw's channel plugins store a message before they acknowledge it.
// The Gateway calls itself idle while a message lies there. Only a transport on a real protocol uses that queue.
func (s *session) awaitIngress(ctx context.Context, limit time.Duration) error {
	if _, remote := s.Transport.(transport.Confirmer); !remote {
		return nil
	}
	return poll(ctx, limit, 5*pollInterval, "the Gateway to read the messages that it has queued", func(ctx context.Context) error {
		status, err := s.stored().QueuedMessage(ctx, s.Lane.Channel)
		if status == "" {
			return err
		}
		return notYet("one is still " + status)
	})
}
