//go:build gateway && full

package buzz_test

import (
	"bufio"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/clawqa/clawqa/internal/nodepkg"
	"github.com/clawqa/clawqa/internal/testing/gatewaytest"
	"github.com/clawqa/clawqa/internal/testing/labtest"
	"github.com/clawqa/clawqa/internal/testing/livetest"
	"github.com/clawqa/clawqa/qa/transport/live/buzz"
)

// startRelay returns the URL of a relay that has the room.
func startRelay(t *testing.T) string {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	install := labtest.Install(t, "")
	store, library := install.Packages(), nodepkg.Package{Name: "@nostr-relay/core", Version: "0.0.40"}
	prefix := filepath.Join(store.Root, library.Prefix())
	must(store.Install(t.Context(), library, prefix, nil, "@nostr-relay/common@0.0.40", "ws@8.23.0"))

	roster, err := buzz.Roster()
	must(err)

	node := exec.Command(store.Node, "testdata/relay.mjs", prefix, string(roster))
	node.Stderr = t.Output()
	stdin, err := node.StdinPipe()
	must(err)
	stdout, err := node.StdoutPipe()
	must(err)
	must(node.Start())
	t.Cleanup(func() {
		must(stdin.Close())
		must(node.Wait())
	})
	address, err := bufio.NewReader(stdout).ReadString('\n')
	must(err)
	return strings.TrimSpace(address)
}

func TestWithTheRealPluginAndARelay(t *testing.T) {
	gatewaytest.Check(t, gatewaytest.LabOptions(buzz.WithRelay(t, startRelay(t)), ""))
}

func TestARelayAcceptsAnyTextAndEveryDeletion(t *testing.T) {
	w := livetest.NewWorld(t, buzz.Lane, nil)
	w.Options.Credential = buzz.WithRelay(t, startRelay(t))
	w.Start()
	for _, text := range []string{"same", "same", "<é>&\"\r\n\t\b\f\x01\x7f\u2028\u2029😀" + `\u2028`} {
		w.Must(w.Send(livetest.Inbound(text)))
	}
	count := func() int {
		stored, err := buzz.CountMessages(t.Context(), w.Options.Credential.Get("relayUrl"))
		w.Must(err)
		return stored
	}
	posted := count()
	w.Must(w.CleanUp())
	if left := count(); posted != 3 || left != 0 {
		t.Errorf("the relay had %d messages and keeps %d, want 3 and 0", posted, left)
	}
}
