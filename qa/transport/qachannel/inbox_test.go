package qachannel

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/clawqa/clawqa/qa/transport/bus"
)

var hello = bus.Inbound{Conversation: bus.Conversation{ID: "alice", Kind: bus.Direct}, SenderID: "alice", Text: "hello"}

func TestInboxFollowsAMessage(t *testing.T) {
	type progress struct{ offered, taken, finished bool }
	for _, test := range []struct {
		name string
		then func(in *inbox, id string)
		want progress
	}{
		{"said", func(*inbox, string) {}, progress{offered: true}},
		{"offered, but the answer was lost", func(in *inbox, _ string) { in.offer(context.Background(), "", 0) }, progress{offered: true}},
		{"said before a restart", func(in *inbox, _ string) { in.connect("second") }, progress{offered: true}},
		{"taken", func(in *inbox, id string) { in.take(id, "first") }, progress{taken: true}},
		{"finished", func(in *inbox, id string) { in.take(id, "first"); in.finish(id) }, progress{taken: true, finished: true}},
		{"in flight as the channel restarts", func(in *inbox, id string) { in.take(id, "first"); in.connect("first") }, progress{taken: true}},
		{"lost with its process", func(in *inbox, id string) { in.take(id, "first"); in.connect("second") }, progress{taken: true, finished: true}},
		{"in flight at a reset", func(in *inbox, id string) { in.take(id, "first"); in.state.Reset() }, progress{taken: true}},
		{"withdrawn by a reset", func(in *inbox, _ string) { in.state.Reset() }, progress{taken: true, finished: true}},
	} {
		t.Run(test.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				in := newInbox(bus.New())
				message, err := in.add(hello)
				if err != nil {
					t.Fatal(err)
				}
				ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
				defer cancel()
				// The waits start first, so that they must be woken.
				taken, finished := make(chan error, 1), make(chan error, 1)
				go func() { taken <- in.waitTaken(ctx) }()
				go func() { finished <- in.waitFinished(ctx) }()
				synctest.Wait()
				test.then(in, message.ID)
				synctest.Wait()

				got := progress{taken: len(taken) > 0, finished: len(finished) > 0}
				got.offered = len(in.offer(ctx, "", 0)) > 0
				if got != test.want {
					t.Errorf("got %+v, want %+v", got, test.want)
				}
				if err := <-finished; (err == nil) != test.want.finished {
					t.Errorf("waitFinished gave %v", err)
				}
				if takenAgain := in.take(message.ID, "first"); takenAgain != test.want.offered {
					t.Errorf("take gave %t, want %t", takenAgain, test.want.offered)
				}
			})
		})
	}
}
