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
		rows, err := query[struct{ Status string }](ctx, s, s.stateDatabase(), sql(
			`SELECT status FROM channel_ingress_events WHERE channel_id = ? AND status NOT IN ('completed', 'failed') LIMIT 1`, s.Lane.Channel))
		if err != nil || len(rows[0]) == 0 {
			return err
		}
		status := rows[0][0].Status
		if status != "pending" && status != "claimed" {
			return unsupported("a message in the Gateway's table channel_ingress_events has the status %q, which clawqa does not know", status)
		}
		return notYet("one is still " + status)
	})
}
