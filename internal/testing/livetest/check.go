package livetest

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/transport/live"
	"github.com/clawqa/clawqa/qa/verdict"
)

const unavailable = verdict.ReasonTransportUnavailable

// RevokedWords must be in a server's answer under the fault Revoked.
const RevokedWords = "token_revoked"

// Check runs what must hold on every service.
func Check(t *testing.T, lane live.ServiceSpec, serve func(*Room) http.Handler) {
	for name, check := range map[string]func(*testing.T, *World){
		"only the bot's new messages are replies":    onlyNewMessagesOfTheBots,
		"the Gateway gets no secret of the driver's": gatewayConfig,
		"threads":                          threads,
		"paging":                           paging,
		"a wrong token":                    wrongToken,
		"a server that never answers":      silentServer,
		"a token revoked mid-wait":         diesMidWait(Revoked, RevokedWords),
		"a connection lost mid-wait":       diesMidWait(Dropped, "read the"),
		"a server that fails mid-wait":     diesMidWait(Broken, "read the"),
		"a passing fault":                  passingFault,
		"a rate limit":                     rateLimit,
		"a rate limit of an hour":          longRateLimit,
		"a refused post":                   refusedPost,
		"a post whose connection drops":    unknownPost(Dropped),
		"a post at which the server fails": unknownPost(Broken),
		"clean-up":                         cleanUp,
		"a failed clean-up":                failedCleanUp,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			check(t, NewWorld(t, lane, serve))
		})
	}
}

func onlyNewMessagesOfTheBots(t *testing.T, w *World) {
	w.Say(SUT, 0, "from an earlier lab")
	w.Start().Must(w.Send(Inbound("hello")))
	w.Say(Stranger, 0, "from a person")
	w.Say(SUT, 0, "hello yourself")
	w.ExpectReplies("hello yourself")

	w.Must(w.Adapter.Reset(t.Context()))
	w.ExpectReplies()
	if !w.Adapter.(transport.StandIn).IsStandIn() {
		t.Error("a driver with an endpoint claims the real service")
	}
}

func gatewayConfig(t *testing.T, w *World) {
	w.Start()
	given := fmt.Sprint(w.Adapter.GatewayConfig(), w.Adapter.(transport.Environer).GatewayEnv())
	for field, value := range w.Options.Credential.Fields() {
		has := strings.Contains(given, string(value))
		if strings.HasPrefix(field, "driver") && has || strings.HasPrefix(field, "sut") && !has {
			t.Errorf("the Gateway is given %s: %t", field, has)
		}
	}
	if address := strings.TrimPrefix(w.Options.Endpoint, "http"); !strings.Contains(given, address) {
		t.Error("the Gateway is not pointed at the endpoint, and would call the real service")
	}
}

func threads(t *testing.T, w *World) {
	w.Start()
	for _, label := range []string{"a", "b", "a"} {
		message := Inbound("in " + label)
		message.ThreadID = label
		w.Must(w.Send(message))
	}
	asked := w.Undeleted(func(m Message) bool { return strings.HasPrefix(m.Text, "in ") })
	a, b := asked[0].Thread, asked[1].Thread
	if a == 0 || b == 0 || a == b || asked[2].Thread != a {
		t.Fatalf("the posts are not in the threads a, b and a: %+v", asked)
	}
	w.Say(SUT, b, "first")
	w.ExpectReplies("b: first")
	w.Say(SUT, a, "second")
	w.ExpectReplies("b: first", "a: second")
	w.Must(w.CleanUp())
	if left := w.From(Driver); len(left) > 0 {
		t.Errorf("left in the room: %+v", left)
	}
}

func paging(_ *testing.T, w *World) {
	w.Start()
	var want []string
	for n := range 450 {
		want = append(want, w.Say(SUT, 0, fmt.Sprint("reply ", n)).Text)
	}
	w.ExpectReplies(want...)
}

func wrongToken(_ *testing.T, w *World) {
	w.Break(Other, Revoked)
	w.ExpectFailure(w.Open(), unavailable, "sign in with driver", RevokedWords)
}

func silentServer(_ *testing.T, w *World) {
	w.Lane.Pace.Answer = 50 * time.Millisecond
	w.Break(Other, Hung)
	w.ExpectFailure(w.Open(), unavailable, "the server did not answer within 50ms")
}

func diesMidWait(fault Fault, words string) func(*testing.T, *World) {
	return func(t *testing.T, w *World) {
		w.Start().Must(w.Send(Inbound("say nothing")))
		w.Break(Read, fault)
		w.ExpectFailure(<-w.Adapter.(transport.Monitor).WhenUnhealthy(), unavailable, words)
		// Every check for silence ends in WaitFinished, and a server that has recovered must not revive it.
		w.Break(Read, None)
		w.ExpectFailure(w.Adapter.WaitFinished(t.Context()), unavailable, words)
		w.Must(w.CleanUp())
	}
}

func passingFault(t *testing.T, w *World) {
	w.Start().Break(Read, Broken, Dropped, None)
	w.Say(SUT, 0, "meanwhile")
	w.ExpectReplies("meanwhile")
	if n := w.Requests(Read); n < 3 {
		t.Errorf("the driver caught up after %d reads, of which 2 failed", n)
	}
}

func rateLimit(t *testing.T, w *World) {
	w.Start().Break(Post, Limited, None)
	w.Break(Read, Limited, None)
	w.Must(w.Send(Inbound("once")))
	w.Say(SUT, 0, "heard")
	w.ExpectReplies("heard")
	if posts := w.From(Driver); len(posts) != 1 || w.Requests(Post) != 2 {
		t.Errorf("%d requests made %+v, want 2 to make one message", w.Requests(Post), posts)
	}
}

func longRateLimit(t *testing.T, w *World) {
	w.Start().Break(Post, Banned, None)
	w.ExpectFailure(w.Send(Inbound("never")), unavailable, "the rate limit lasts longer than")
	if n := w.Requests(Post); n != 1 {
		t.Errorf("the driver made %d requests, though told to wait an hour", n)
	}
}

func refusedPost(_ *testing.T, w *World) {
	w.Start().Break(Post, Revoked)
	w.ExpectFailure(w.Send(Inbound("never")), unavailable, RevokedWords)
	w.Must(w.Options.Writes.Settle())
}

func unknownPost(fault Fault) func(*testing.T, *World) {
	return func(t *testing.T, w *World) {
		w.Start().Break(Post, fault, None)
		w.ExpectFailure(w.Send(Inbound("perhaps")), unavailable, "the outcome of message 1 is unknown")
		w.ExpectFailure(w.Options.Writes.Settle(), verdict.ReasonWriteOutcomeUnknown, "message 1")
		w.Must(w.CleanUp())
		if posts := w.From(Driver); len(posts) != 1 || w.Requests(Post) != 1 {
			t.Errorf("%d requests left %+v, want one message that is neither repeated nor removed", w.Requests(Post), posts)
		}
	}
}

func cleanUp(t *testing.T, w *World) {
	want := []Message{w.Say(Driver, 0, "from an earlier lab")}
	w.Start()
	for _, text := range []string{"same", "same", "deleted by a moderator"} {
		w.Must(w.Send(Inbound(text)))
	}
	posts := w.From(Driver)
	if len(posts) != 4 {
		t.Fatalf("three posts made %+v", posts[1:])
	}
	w.Delete(posts[3].ID)
	want = append(want, w.Say(Stranger, 0, "same"), w.Say(SUT, 0, "same"), w.Say(Driver, 0, "same"))
	w.Must(w.Confirm())
	w.Must(w.CleanUp())
	if got := w.In(0); !slices.Equal(got, want) {
		t.Errorf("the room has %+v, want %+v", got, want)
	}
}

func failedCleanUp(t *testing.T, w *World) {
	w.Start().Must(w.Send(Inbound("goes")))
	w.Must(w.Send(Inbound("stays")))
	w.Break(Delete, Revoked, None)
	if err := w.CleanUp(); err == nil || !strings.Contains(err.Error(), "message 2") || !strings.Contains(err.Error(), RevokedWords) {
		t.Errorf("got %v, want an error that names message 2 and the cause", err)
	}
	if left := w.From(Driver); len(left) != 1 || left[0].Text != "stays" {
		t.Errorf("left in the room: %+v", left)
	}
}
