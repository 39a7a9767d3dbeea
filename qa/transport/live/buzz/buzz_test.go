package buzz

import (
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/clawqa/clawqa/internal/testing/livetest"
	"github.com/clawqa/clawqa/qa/credential"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/verdict"
)

func TestDriver(t *testing.T) { livetest.Check(t, lane, serve) }

func TestAnAccountThatIsNoBotIsRefused(t *testing.T) {
	w := livetest.NewWorld(t, lane, func(room *livetest.Room) http.Handler { return newServer(room, "member") })
	w.ExpectFailure(w.Open(), verdict.ReasonTransportUnavailable, "needs the role bot")
}

func withRelay(t *testing.T, address string) credential.Credential {
	t.Helper()
	fields := accounts.Fields()
	fields["relayUrl"] = []byte(address)
	local, err := credential.FromFields("buzz", fields)
	if err != nil {
		t.Fatal(err)
	}
	return local
}

func TestOnlyARelayOnLoopbackIsAStandIn(t *testing.T) {
	w := livetest.NewWorld(t, lane, serve)
	w.Options.Credential, w.Options.Endpoint = withRelay(t, strings.Replace(w.Options.Endpoint, "http", "ws", 1)), ""
	if !w.Start().Adapter.(transport.StandIn).IsStandIn() {
		t.Error("a relay on loopback counts as the real service")
	}
	if (&room{relay: &relay{url: accounts.Get("relayUrl")}}).IsStandIn() {
		t.Error("a relay elsewhere counts as a stand-in")
	}
}

func TestAnEventsIDHashesTheCanonicalText(t *testing.T) {
	e, err := sign(accounts.NostrKey("driverPrivateKey"), time.Unix(1, 0), kindMessage, "<é>&\"\n\u2028"+`\u2029`, [][]string{{"h", "x"}})
	want := sha256.Sum256([]byte(`[0,"` + keys[livetest.Driver] + `",1,9,[["h","x"]],"<é>&\"\n` + "\u2028" + `\\u2029"]`))
	if err != nil || e.ID != hex.EncodeToString(want[:]) {
		t.Errorf("got %s and %v, want %x", e.ID, err, want)
	}
}
