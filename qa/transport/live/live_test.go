package live_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"github.com/clawqa/clawqa/internal/testing/livetest"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/transport/bus"
	"github.com/clawqa/clawqa/qa/transport/live"
	"github.com/clawqa/clawqa/qa/verdict"
)

// service reaches a Room with no protocol between.
type service struct {
	*livetest.Room
	// beforePost may hold a post up or fail it.
	beforePost func(context.Context) error
}

func (service) Accounts() (driver, sut string) { return "1", "2" }

func (service) Config(access live.Access) map[string]any { return map[string]any{"access": access} }

func (s service) Post(ctx context.Context, post live.Post) (string, error) {
	if err := s.beforePost(ctx); err != nil {
		return "", err
	}
	return strconv.Itoa(s.Say(livetest.Driver, 0, post.Text).ID), nil
}

func (s service) Delete(_ context.Context, _, id string) error {
	number, err := strconv.Atoi(id)
	s.Room.Delete(number)
	return err
}

func (s service) Read(context.Context) (messages []live.Message, _ error) {
	s.Meet(livetest.Driver, livetest.Read)
	for _, m := range s.In(0) {
		messages = append(messages, live.Message{ID: strconv.Itoa(m.ID), Sender: strconv.Itoa(int(m.From)), Text: m.Text})
	}
	return messages, nil
}

func atOnce(context.Context) error { return nil }

// inWorld runs a test at the real pace, on a fake clock.
func inWorld(t *testing.T, beforePost func(context.Context) error, test func(*testing.T, *livetest.World)) {
	synctest.Test(t, func(t *testing.T) {
		w := livetest.NewWorld(t, live.ServiceSpec{Channel: "slack"}, nil)
		w.Lane.Pace = live.Pace{}
		w.Lane.Open = func(context.Context, *live.Link) (live.Service, error) { return service{w.Room, beforePost}, nil }
		test(t, w)
	})
}

func TestWhatTheDriverCannotSendIsRefusedAndNotSentAsSomethingElse(t *testing.T) {
	for words, change := range map[string]func(*bus.Inbound){
		"direct-messages": func(in *bus.Inbound) { in.Conversation.Kind = bus.Direct },
		"second room":     func(in *bus.Inbound) { in.Conversation.ID = "another" },
		"second sender":   func(in *bus.Inbound) { in.SenderID = "alice" },
		"no senderId":     func(in *bus.Inbound) { in.SenderID = "" },
		"only text":       func(in *bus.Inbound) { in.Attachments = []bus.Attachment{{}} },
		"slash command":   func(in *bus.Inbound) { in.NativeCommand = &bus.NativeCommand{Name: "help"} },
	} {
		inWorld(t, atOnce, func(t *testing.T, w *livetest.World) {
			message := livetest.Inbound("hello")
			w.Start().Must(w.Send(message))
			change(&message)
			w.ExpectFailure(w.Send(message), verdict.ReasonScenarioInvalid, words)
			if posts := w.In(0); len(posts) != 1 {
				t.Errorf("the room has %+v", posts)
			}
		})
	}
}

func TestTheAllowlistDecidesForTheOneAccount(t *testing.T) {
	for _, test := range []struct{ listed, wantAllowed, refused string }{{"driver", "1", "observer"}, {"owner", "2", "owner"}} {
		inWorld(t, atOnce, func(t *testing.T, w *livetest.World) {
			w.Options.Policy.SenderAllowlist = []string{test.listed}
			config := w.Start().Adapter.GatewayConfig()["channels"].(map[string]any)["slack"].(map[string]any)
			if got := config["access"].(live.Access).Sender; got != test.wantAllowed {
				t.Errorf("with %s listed the Gateway answers account %s, want %s", test.listed, got, test.wantAllowed)
			}
			message := livetest.Inbound("hello")
			message.SenderID = test.refused
			w.ExpectFailure(w.Send(message), verdict.ReasonScenarioInvalid, "the allowlist treats")
		})
	}
}

func TestAPostWaitsAsLongAsTheRateLimitSays(t *testing.T) {
	var tries []time.Time
	limited := func(context.Context) error {
		tries = append(tries, time.Now())
		return live.Limited(errors.New("slow down"), 25*time.Second)
	}
	inWorld(t, limited, func(t *testing.T, w *livetest.World) {
		w.Start().ExpectFailure(w.Send(livetest.Inbound("hello")), verdict.ReasonTransportUnavailable, "longer than 1m0s", "slow down")
		if len(tries) != 3 || tries[1].Sub(tries[0]) != 25*time.Second {
			t.Errorf("the driver tried at %v, want three times and 25 s apart", tries)
		}
	})
}

func TestNoNumberOfWaitsRaisesTheRateOfReads(t *testing.T) {
	inWorld(t, atOnce, func(t *testing.T, w *livetest.World) {
		w.Start().Break(livetest.Read, livetest.None)
		for end := time.Now().Add(time.Minute); time.Now().Before(end); {
			w.Must(w.Confirm())
		}
		if n := w.Requests(livetest.Read); n < 40 || n > 50 {
			t.Errorf("the driver read %d times in a minute", n)
		}
	})
}

func TestAQuietWindowStartsOnlyOnceTheServiceHasHadTimeToDeliver(t *testing.T) {
	inWorld(t, atOnce, func(t *testing.T, w *livetest.World) {
		w.Start().Must(w.Send(livetest.Inbound("hello")))
		sent := time.Now()
		w.Must(w.Adapter.WaitTaken(t.Context()))
		if waited := time.Since(sent); waited != 5*time.Second {
			t.Errorf("it started after %s", waited)
		}
	})
}

func TestAPostThatOutlivesItsScenarioIsStillRemoved(t *testing.T) {
	slow := func(context.Context) error {
		time.Sleep(10 * time.Second)
		return nil
	}
	inWorld(t, slow, func(t *testing.T, w *livetest.World) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if _, err := w.Start().Adapter.Inject(ctx, livetest.Inbound("late")); !errors.Is(err, context.DeadlineExceeded) {
			t.Fatalf("got %v, want the deadline", err)
		}
		w.Must(w.Options.Writes.Settle())
		w.Must(w.CleanUp())
		if changes := w.Changes(); len(changes) != 2 || !changes[1].Deleted {
			t.Errorf("the room saw %+v, want a post and its deletion", changes)
		}
	})
}

func TestABacklogIsRemovedBetweenScenarios(t *testing.T) {
	for posts, wantLeft := range map[int]int{15: 15, 16: 0} {
		inWorld(t, atOnce, func(t *testing.T, w *livetest.World) {
			w.Start()
			for range posts {
				w.Must(w.Send(livetest.Inbound("hello")))
			}
			_, err := w.Code().PrepareFlow(t.Context(), w.Adapter, transport.FlowSetup{Scenario: &catalog.Scenario{}})
			w.Must(errors.Join(err, w.Confirm()))
			if left := len(w.In(0)); left != wantLeft {
				t.Errorf("of %d posts %d are left, want %d", posts, left, wantLeft)
			}
		})
	}
}

func TestAnEndpointThatWouldExposeTheCredentialIsRefused(t *testing.T) {
	for _, endpoint := range []string{"http://chat.invalid", "chat.invalid", "https://user:word@chat.invalid", "https://chat.invalid?key=1"} {
		inWorld(t, atOnce, func(_ *testing.T, w *livetest.World) {
			w.Options.Endpoint = endpoint
			w.ExpectFailure(w.Open(), verdict.ReasonTransportUnavailable, "transport.endpoint")
		})
	}
}

func TestAClientFollowsNoRedirectAndReadsNoEndlessAnswer(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(http.StatusTemporaryRedirect)
		_, _ = w.Write(make([]byte, live.MaxAnswerBytes+1))
	}))
	defer server.Close()
	w := livetest.NewWorld(t, live.ServiceSpec{Channel: "slack"}, nil)
	w.Lane.Open = func(_ context.Context, link *live.Link) (live.Service, error) {
		response, err := link.Client().Post(server.URL, "text/plain", nil)
		if err != nil {
			return nil, err
		}
		defer response.Body.Close()
		_, err = io.Copy(io.Discard, response.Body)
		return nil, errors.Join(errors.New(response.Status), err)
	}
	w.ExpectFailure(w.Open(), verdict.ReasonTransportUnavailable, "307 Temporary Redirect", "too large")
}
