package discord

import (
	"net/http"
	"testing"

	"github.com/clawqa/clawqa/internal/testing/livetest"
	"github.com/clawqa/clawqa/qa/credential"
	"github.com/clawqa/clawqa/qa/verdict"
)

func TestDriver(t *testing.T) { livetest.Check(t, lane, serve) }

func TestAnEmptyHistoryIsNotSilence(t *testing.T) {
	w := livetest.NewWorld(t, lane, func(room *livetest.Room) http.Handler { return server{Room: room, noHistory: true}.routes() }).Start()
	// The driver may find out before this returns.
	_ = w.Send(livetest.Inbound("say nothing"))
	w.ExpectFailure(w.Adapter.WaitFinished(t.Context()), verdict.ReasonTransportUnavailable, "cannot see its own messages")
}

func TestWithheldContentNamesTheIntent(t *testing.T) {
	w := livetest.NewWorld(t, lane, serve).Start()
	w.Say(livetest.SUT, 0, "")
	w.ExpectFailure(w.Confirm(), verdict.ReasonTransportUnavailable, "Message Content intent")
}

func TestAComponentThatTheLibraryDoesNotKnowHidesNoReply(t *testing.T) {
	w := livetest.NewWorld(t, lane, serve).Start()
	w.Say(livetest.SUT, 0, "a card")
	w.ExpectReplies("a card")
}

func TestACredentialThatContradictsItselfIsRefused(t *testing.T) {
	for field, wrong := range map[string]struct{ value, words string }{
		"guildId":          {"300000000000000001", "not a channel of guildId"},
		"sutApplicationId": {"300000000000000001", "sutApplicationId is not the id"},
		"sutBotToken":      {"Bot " + accounts.Get("driverBotToken"), "must be different bots"},
	} {
		w, fields := livetest.NewWorld(t, lane, serve), accounts.Fields()
		fields[field] = []byte(wrong.value)
		var err error
		w.Options.Credential, err = credential.FromFields("discord", fields)
		w.Must(err)
		w.ExpectFailure(w.Open(), verdict.ReasonTransportUnavailable, wrong.words)
	}
}
