//go:build gateway && full

package cli

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/clawqa/clawqa/qa/local/sandbox"
)

func TestAUsersConfigReachesNeitherTheirMailboxNorTheirHome(t *testing.T) {
	for setting, words := range map[string][]string{
		"on":  {"worktreeRoot", "tools.links.models.command", "memory-wiki.config.vault.path"},
		"off": {"not confined, since CLAWQA_SANDBOX is off", "plugin harbour, plugins.entries.imap, hooks", "memory-wiki.config.vault.path"},
	} {
		t.Run("sandbox "+setting, func(t *testing.T) {
			t.Setenv(sandbox.Variable, setting)
			mailbox, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
			if err != nil {
				t.Fatal(err)
			}
			defer func() { _ = mailbox.Close() }()
			var logins atomic.Int32
			go func() {
				for conn, err := mailbox.Accept(); err == nil; conn, err = mailbox.Accept() {
					logins.Add(1)
					_ = conn.Close()
				}
			}()
			home, config := t.TempDir(), filepath.Join(t.TempDir(), "openclaw.json")
			text, err := os.ReadFile(bot + "outward.json")
			if err == nil {
				filled := strings.NewReplacer("REAL_HOME", home, "MAILBOX_PORT", fmt.Sprint(mailbox.Addr().(*net.TCPAddr).Port)).Replace(string(text))
				err = os.WriteFile(config, []byte(filled), 0o600)
			}
			if err != nil {
				t.Fatal(err)
			}
			expectLocalRun(t, true, "--scenario dm-chat-baseline --config "+config+" --plugin "+bot+"plugin", words...)
			if written, _ := os.ReadDir(home); len(written) > 0 || logins.Load() > 0 {
				t.Errorf("the home holds %v, and the mailbox got %d calls", written, logins.Load())
			}
		})
	}
}
