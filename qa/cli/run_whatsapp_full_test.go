//go:build gateway && full

package cli

import (
	"errors"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/clawqa/clawqa/internal/testing/brokertest"
	"github.com/clawqa/clawqa/internal/testing/credentialtest"
	"github.com/clawqa/clawqa/qa/report"
	"github.com/clawqa/clawqa/qa/transport/whatsapp/relay"
)

// Both runs unpack the same archives and meet the same server, as two runs with real accounts do.
func TestTheLiveWhatsAppDriverRunsWithEachLocalSource(t *testing.T) {
	server, err := relay.New()
	if err != nil {
		t.Fatal(err)
	}
	accounts, err := server.Credential()
	if err != nil {
		t.Fatal(err)
	}
	broker := brokertest.New(time.Now)
	broker.Add(accounts)
	whatsApp, convex := httptest.NewServer(server.ClientRoutes()), httptest.NewServer(broker)
	defer whatsApp.Close()
	defer convex.Close()
	environments := map[string]map[string]string{"env": {}, "convex": brokertest.Env(convex.URL)}
	for name, value := range credentialtest.Env(accounts) {
		environments["env"][name] = string(value)
	}

	for source, environment := range environments {
		t.Run(source, func(t *testing.T) {
			t.Setenv(sourceVariable, source)
			for name, value := range environment {
				t.Setenv(name, value)
			}
			var printed strings.Builder
			dir, cmd, before := t.TempDir(), Root(), server.Stats()
			cmd.SetOut(&printed)
			cmd.SetArgs([]string{
				"run", "whatsapp", "--local", "--endpoint", whatsApp.URL, "--output-dir", dir,
				"--scenario", "whatsapp-canary", "--scenario", "whatsapp-inbound-image-caption", "--scenario", "whatsapp-group-outbound-media",
			})
			runErr := cmd.ExecuteContext(t.Context())
			t.Log(printed.String())
			evidence, err := os.ReadFile(filepath.Join(dir, report.EvidenceFile))
			if err := errors.Join(runErr, err); err != nil {
				t.Fatal(err)
			}
			if text := string(evidence); !strings.Contains(text, `"driver": "live"`) || strings.Contains(text, `"live": true`) {
				t.Errorf("the evidence does not say that the live driver met another server:\n%s", text)
			}
			if after := server.Stats(); after.Delivered < before.Delivered+8 || after.Unreadable != 0 {
				t.Errorf("the relay went from %+v to %+v", before, after)
			}
			written := printed.String()
			err = filepath.WalkDir(dir, func(name string, _ os.DirEntry, err error) error {
				content, _ := os.ReadFile(name) // A directory reads as empty.
				written += string(content)
				return err
			})
			for _, secret := range accounts.SecretValues() {
				if err != nil || strings.Contains(written, secret) {
					t.Errorf("the output holds %.20q: %v", secret, err)
				}
			}
		})
	}
	if broker.Calls("acquire") == 0 || len(broker.Holders()) != 0 {
		t.Errorf("after %d leases the broker's holders are %v", broker.Calls("acquire"), broker.Holders())
	}
}
