package slack

import (
	"net/http"
	"testing"

	"github.com/clawqa/clawqa/internal/testing/livetest"
	"github.com/clawqa/clawqa/qa/credential"
	"github.com/clawqa/clawqa/qa/verdict"
)

func TestDriver(t *testing.T) { livetest.Check(t, lane, serve) }

func TestAnAppOutsideTheChannelIsRefused(t *testing.T) {
	w := livetest.NewWorld(t, lane, func(room *livetest.Room) http.Handler { return &server{Room: room, outsider: livetest.SUT} })
	w.ExpectFailure(w.Open(), verdict.ReasonTransportUnavailable, "sutBotToken", "not_in_channel")
}

func TestAWrongAppTokenIsNamed(t *testing.T) {
	w := livetest.NewWorld(t, lane, serve)
	fields := accounts.Fields()
	fields["sutAppToken"] = []byte("xapp-1-A000000002-1-of-an-app-that-was-removed")
	var err error
	w.Options.Credential, err = credential.FromFields("slack", fields)
	w.Must(err)
	w.ExpectFailure(w.Open(), verdict.ReasonTransportUnavailable, "sign in with sutAppToken", livetest.RevokedWords)
}

func TestTextStaysText(t *testing.T) {
	w := livetest.NewWorld(t, lane, serve).Start()
	w.Must(w.Send(livetest.Inbound("@openclaw <!channel> &lt;")))
	if got := w.From(livetest.Driver)[0].Text; got != "<@U0000000002> &lt;!channel&gt; &amp;lt;" {
		t.Errorf("the driver posted %q", got)
	}
	w.Say(livetest.SUT, 0, "a &lt; b &amp;&amp; &amp;gt;")
	w.ExpectReplies("a < b && &gt;")
}

func TestEditsAndDeletionsShowInTheRoomAndInAThread(t *testing.T) {
	w := livetest.NewWorld(t, lane, serve).Start()
	message := livetest.Inbound("hello")
	message.ThreadID = "a"
	w.Must(w.Send(message))
	inside := w.Say(livetest.SUT, w.In(0)[0].ID, "draft")
	w.ExpectReplies("a: draft")
	outside := w.Say(livetest.SUT, 0, "preview")
	w.ExpectReplies("a: draft", "preview")
	w.Edit(inside.ID, "final")
	w.Delete(outside.ID)
	w.ExpectReplies("a: final")
}
