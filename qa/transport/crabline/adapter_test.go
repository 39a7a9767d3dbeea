package crabline

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/transport/bus"
	"github.com/clawqa/clawqa/qa/transport/crabline/server"
	"github.com/clawqa/clawqa/qa/verdict"
)

// fakeServer answers a poll with the next thing that a test gives it, and is silent otherwise.
type fakeServer struct {
	inbound string
	polls   chan any
}

func (f fakeServer) RoundTrip(request *http.Request) (*http.Response, error) {
	answer := httptest.NewRecorder()
	if request.URL.Path == server.InboundPath {
		_, _ = answer.WriteString(f.inbound)
		return answer.Result(), nil
	}
	select {
	case <-request.Context().Done():
		return nil, context.Cause(request.Context())
	case next := <-f.polls:
		if cause, failed := next.(string); failed {
			http.Error(answer, cause, http.StatusServiceUnavailable)
			return answer.Result(), nil
		}
		err := json.NewEncoder(answer).Encode(next)
		return answer.Result(), err
	}
}

// emit returns once the adapter has observed the events.
func (f fakeServer) emit(events ...server.Event) {
	f.polls <- events
	synctest.Wait()
}

// onTelegram runs a test, on a fake clock, with an adapter that has sent one DM.
func onTelegram(t *testing.T, test func(*testing.T, *adapter, fakeServer)) {
	synctest.Test(t, func(t *testing.T) {
		fake := fakeServer{inbound: `{"ok": true, "update": {"message": {"message_id": 1}}}`, polls: make(chan any)}
		a := newAdapter(
			channel{id: "telegram", user: digits, lacks: catalog.Gaps{catalog.Rooms: "it has no rooms"}, send: sendTelegram, observe: observeTelegram},
			transport.Options{Server: transport.Peer{Transport: fake, URL: &url.URL{Scheme: "http", Host: "server"}}})
		go a.follow(t.Context())
		if _, err := a.Inject(t.Context(), bus.Inbound{Conversation: bus.Conversation{ID: "alice", Kind: bus.Direct}, SenderID: "alice", Text: "hello"}); err != nil {
			t.Fatal(err)
		}
		test(t, a, fake)
	})
}

func TestAMessageIsTakenOnlyWhenTheGatewayPollsPastIt(t *testing.T) {
	onTelegram(t, func(t *testing.T, a *adapter, fake fakeServer) {
		poll := server.Event{Type: server.Request, Path: "/bot1/getUpdates"}
		updates := server.Event{Type: server.Answer, Path: poll.Path, Answer: fmt.Appendf(nil, `{"result": [{"message": {"message_id": 1, "chat": {"id": %s}}}]}`, digits("alice"))}
		var taken []bool
		for _, event := range []server.Event{poll, updates, poll} {
			fake.emit(event)
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			taken = append(taken, a.WaitDelivered(ctx) == nil)
			cancel()
		}
		if diff := cmp.Diff([]bool{false, false, true}, taken); diff != "" {
			t.Errorf("taken after each event (-want +got):\n%s", diff)
		}
	})
}

func TestAPreviewIsEditedAndDeletedOnTheBus(t *testing.T) {
	onTelegram(t, func(t *testing.T, a *adapter, fake fakeServer) {
		body := fmt.Appendf(nil, `{"chat_id": %s, "message_id": 2, "parse_mode": "HTML"}`, digits("alice"))
		call := func(method, text string) server.Event {
			answer := fmt.Appendf(nil, `{"result": {"message_id": 2, "chat": {"id": %s}, "text": %q}}`, digits("alice"), text)
			return server.Event{Type: server.Answer, Path: "/bot1/" + method, Body: body, Answer: answer}
		}
		fake.emit(call("sendMessage", "1"), call("editMessageText", "<b>1 &lt; 2</b>"), call("deleteMessage", ""))
		var got []string
		for _, event := range a.State().Snapshot().Events[1:] {
			got = append(got, fmt.Sprintf("%s to %s: %s", event.Kind, event.Message.Conversation.ID, event.Message.Text))
		}
		want := []string{"outbound-message to alice: 1", "message-edited to alice: 1 < 2", "message-deleted to alice: 1 < 2"}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("events (-want +got):\n%s", diff)
		}
	})
}

func wantFailure(t *testing.T, err error, reason, cause string) {
	t.Helper()
	var failure *verdict.Failure
	if !errors.As(err, &failure) || failure.Reason != reason || !strings.Contains(failure.Message, cause) {
		t.Errorf("got %v, want %s with %q", err, reason, cause)
	}
}

func TestAServerThatDiesEndsAWaitWithTheCause(t *testing.T) {
	onTelegram(t, func(t *testing.T, a *adapter, fake fakeServer) {
		time.AfterFunc(time.Second, func() { fake.polls <- "exited (signal: killed)" })
		wantFailure(t, a.WaitTaken(t.Context()), verdict.ReasonTransportUnavailable, "exited (signal: killed)")
	})
}

func TestAServerThatNeverAnswersEndsAWaitWithTheCause(t *testing.T) {
	onTelegram(t, func(t *testing.T, a *adapter, _ fakeServer) {
		wantFailure(t, a.WaitTaken(t.Context()), verdict.ReasonTransportUnavailable, "no answer within")
	})
}

func TestWhatTheServerCannotCarryIsRefused(t *testing.T) {
	onTelegram(t, func(t *testing.T, a *adapter, _ fakeServer) {
		dm := bus.Conversation{ID: "alice", Kind: bus.Direct}
		for cause, message := range map[string]bus.Inbound{
			"it has no rooms": {Conversation: bus.Conversation{ID: "room", Kind: bus.Channel}},
			"text alone":      {Conversation: dm, Attachments: []bus.Attachment{{Kind: "image"}}},
			"quotes no":       {Conversation: dm, ReplyToID: "earlier"},
		} {
			message.SenderID, message.Text = "alice", "hello"
			_, err := a.Inject(t.Context(), message)
			wantFailure(t, err, verdict.ReasonScenarioInvalid, cause)
		}
	})
}
