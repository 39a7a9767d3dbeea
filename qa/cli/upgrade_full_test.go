//go:build gateway && full

package cli

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const (
	samples = "../../config/samples/"
	bot     = "../openclaw/userconfig/testdata/"
)

// expectLocalRun checks how a run ends and what it prints, and that neither this nor its artifacts hold a marked secret.
func expectLocalRun(t *testing.T, passes bool, args string, words ...string) {
	t.Helper()
	dir, root := t.TempDir(), Root()
	var out bytes.Buffer
	root.SetOut(&out)
	root.SetArgs(append([]string{"run", "--local", "--concurrency=1", "--output-dir", dir}, strings.Fields(args)...))
	err := root.ExecuteContext(t.Context())
	t.Logf("%s%v", &out, err)
	if (err == nil) != passes {
		t.Errorf("passed: %t, want %t", err == nil, passes)
	} else if err != nil {
		out.WriteString(err.Error())
	}
	for _, word := range words {
		if !strings.Contains(out.String(), word) {
			t.Errorf("the output lacks %q", word)
		}
	}
	if err := filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(name)
		out.Write(data)
		return err
	}); err != nil || strings.Contains(out.String(), "MARKER-") {
		t.Errorf("the output or an artifact holds a secret, or: %v", err)
	}
}

func TestAUsersOwnGatewayRuns(t *testing.T) {
	expectLocalRun(t, true, "--config "+bot+"bot/openclaw.json --workspace "+bot+"workspace --plugin "+bot+"plugin "+bot+"own-setup.yaml",
		"${TELEGRAM_BOT_TOKEN} is unresolved", "exec:tides/key", "channels.whatsapp: not validated", "plugin voice-call: ")
}

func TestTheBaselinePackPassesWithAUsersConfig(t *testing.T) {
	expectLocalRun(t, true, "--pack baseline --config "+bot+"bot/openclaw.json", "13 of 19 passed, 6 skipped", "sessions_spawn, which tools.deny forbids to agent skipper")
}

func TestAnUpgradeFromTheVersionBefore(t *testing.T) {
	expectLocalRun(t, true, "-f "+samples+"upgrade-version.yaml --baseline-openclaw 2026.9.5 --openclaw 2026.9.6",
		"0 regressed, 0 still failing, 0 fixed, 3 unchanged; rehearsal: Works", "your own state went untested")
}

// hack/e2e runs the same sample on qa-channel.
func TestABrokenRequireMentionRegressesOnTelegram(t *testing.T) {
	expectLocalRun(t, false, "-f "+samples+"upgrade-config.yaml --channel-driver crabline --channel telegram",
		`channel-chat-baseline`, `at step "ignores a message with no mention"`, "Failed (Regressed): 1 regressed, 0 still failing, 0 fixed, 1 unchanged")
}

func TestAGatewayThatLosesAPluginOrAKeyRunsNothing(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(bot+"plugin")); err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{"index.js": `throw new Error("the SDK has changed");`, "typo.json": `{channels: {telegram: {requireMentions: true}}}`} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	expectLocalRun(t, false, "--scenario dm-chat-baseline --plugin "+dir, "plugin harbour did not load", "the SDK has changed")
	expectLocalRun(t, false, "--scenario dm-chat-baseline --config "+dir+"/typo.json", "the Gateway rejected its config")
}

// With this key the Gateway wants a plugin from npm, and 2026.8.1 does not start without it.
func TestAPluginThatALabCannotFetchIsUntestedAndNoFault(t *testing.T) {
	config := filepath.Join(t.TempDir(), "openclaw.json")
	if err := os.WriteFile(config, []byte(`{env: {vars: {OPENROUTER_API_KEY: "MARKER-key"}}}`), 0o600); err != nil {
		t.Fatal(err)
	}
	expectLocalRun(t, true, "--openclaw 2026.8.1 --scenario dm-chat-baseline --config "+config, "plugin perplexity: the Gateway would fetch it")
}
