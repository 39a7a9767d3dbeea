//go:build gateway && full

package relay_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/clawqa/clawqa/internal/nodepkg"
	"github.com/clawqa/clawqa/internal/testing/labtest"
	"github.com/clawqa/clawqa/qa/transport/whatsapp/archive"
	"github.com/clawqa/clawqa/qa/transport/whatsapp/relay"
)

func check(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func TestRealClientsConverse(t *testing.T) {
	install := labtest.Install(t, "")
	plugin, pluginErr := install.Packages().Dir(t.Context(), nodepkg.Package{Name: "@openclaw/whatsapp", Version: install.Version})
	server, err := relay.New()
	check(t, pluginErr, err)
	server.ExpectTwoDrivers()
	web := httptest.NewServer(server)
	defer web.Close()
	client, dir := relay.NewClient(web.Client(), web.URL), t.TempDir()
	minted, mintErr := client.Credential(t.Context())
	forwarder, err := client.Forward(t.Context())
	check(t, mintErr, err)
	defer forwarder.Close()

	var accounts []map[string]string
	for _, role := range []string{"driver", "sut"} {
		check(t, archive.Unpack(minted.Get(role+"AuthArchiveBase64"), filepath.Join(dir, role)))
		accounts = append(accounts, map[string]string{"phone": minted.Get(role + "PhoneE164"), "authDir": filepath.Join(dir, role)})
	}
	input, inputErr := json.Marshal(map[string]any{"plugin": plugin, "openclaw": install.Dir, "group": minted.Get("groupJid"), "accounts": accounts})
	env, err := forwarder.Env(dir)
	check(t, inputErr, err)
	command := exec.CommandContext(t.Context(), install.Node, "--import=../node/whatsapp-offline/preload.mjs", "testdata/converse.mjs", string(input))
	command.Env = []string{"HOME=" + dir, "TMPDIR=" + dir}
	for name, value := range env {
		command.Env = append(command.Env, name+"="+value)
	}
	output, err := command.CombinedOutput()
	// The one unreadable message is that which the script sends after it has deleted its recipient's keys.
	if stats := server.Stats(); err != nil || stats.Unreadable != 1 || !strings.Contains(string(output), fmt.Sprintf("sent %d\n", stats.Delivered)) {
		t.Fatalf("%v, %+v\n%s", err, stats, output)
	}
}
