package telegram

import (
	"net/http"
	"testing"

	"github.com/clawqa/clawqa/internal/testing/livetest"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/transport/bus"
	"github.com/clawqa/clawqa/qa/verdict"
)

func TestDriver(t *testing.T) { livetest.Check(t, lane, serve) }

func TestABotThatDoesNotHearTheOtherIsRefused(t *testing.T) {
	for deaf, words := range map[livetest.Account]string{livetest.Driver: "@qa1_bot does not hear @qa2_bot", livetest.SUT: "@qa2_bot does not hear @qa1_bot"} {
		w := livetest.NewWorld(t, lane, func(room *livetest.Room) http.Handler { return &server{Room: room, deaf: deaf} })
		w.ExpectFailure(w.Open(), verdict.ReasonTransportUnavailable, words, "Bot-to-Bot Communication Mode")
		if left := w.In(0); len(left) > 0 {
			t.Errorf("left in the group: %+v", left)
		}
	}
}

func TestABasicGroupIsRefusedAsSuch(t *testing.T) {
	w := livetest.NewWorld(t, lane, func(room *livetest.Room) http.Handler { return &server{Room: room, kind: "group"} })
	w.ExpectFailure(w.Open(), verdict.ReasonTransportUnavailable, "must be a supergroup")
}

func TestTheGatewayGetsNothingFromBeforeItsLab(t *testing.T) {
	var api *server
	w := livetest.NewWorld(t, lane, func(room *livetest.Room) http.Handler {
		api = &server{Room: room}
		return api
	})
	w.Say(livetest.Driver, 0, "@qa2_bot unanswered in an earlier lab")
	w.Start()
	if waiting := api.updates(livetest.SUT, 0, pageSize); len(waiting) > 0 {
		t.Errorf("the bot's queue still has %q", waiting[0].Message.Text)
	}
}

func TestMentionsAndCommandsNameTheBot(t *testing.T) {
	w := livetest.NewWorld(t, lane, serve).Start()
	command := livetest.Inbound("/think high")
	command.NativeCommand = &bus.NativeCommand{Name: "think"}
	w.Must(w.Send(command))
	w.Must(w.Send(livetest.Inbound("hello @openclaw")))
	if got := w.From(livetest.Driver); got[0].Text != "/think@qa2_bot high" || got[1].Text != "hello @qa2_bot" {
		t.Errorf("the group has %+v", got)
	}
}

func TestAnEditReplacesAReply(t *testing.T) {
	w := livetest.NewWorld(t, lane, serve).Start()
	reply := w.Say(livetest.SUT, 0, "draft")
	w.ExpectReplies("draft")
	w.Edit(reply.ID, "final")
	w.ExpectReplies("final")
}

func TestThreadsAreSkippedOnlyInAGroupWithNoTopics(t *testing.T) {
	scenario := &catalog.Scenario{Flow: &catalog.Flow{}, Execution: catalog.Execution{Kind: catalog.KindFlow, Config: map[string]any{"requiredCapabilities": []any{"rooms", "threads"}}}}
	for plain, want := range map[bool]string{false: "", true: "needs threads: the credential's group has no topics"} {
		w := livetest.NewWorld(t, lane, func(room *livetest.Room) http.Handler { return &server{Room: room, plain: plain} }).Start()
		if got := scenario.Fits(catalog.Capabilities{Lacks: w.Adapter.(transport.Limited).Lacks()}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
