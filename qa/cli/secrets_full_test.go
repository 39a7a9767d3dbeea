//go:build gateway && full

package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/clawqa/clawqa/internal/redact"
	"github.com/clawqa/clawqa/internal/testing/redacttest"
)

// leakyScenario has the bot run a command and repeat its output, followed by more secrets. Its arguments are the id,
// the command, those secrets, and a last condition.
const leakyScenario = `title: The bot says all that it knows
scenario:
  id: %s
  surface: dm
  mock:
    rules:
      - match: {prompt: spill}
        calls: [{tool: exec, args: {command: %q}, capture: '(?s)(?P<output>BEGIN.*FINISH)'}]
        reply: %q
flow:
  steps:
    - name: spills
      actions:
        - sendInbound: {conversation: {id: alice, kind: direct}, senderId: alice, text: spill}
        - waitForOutbound: {conversation: {id: alice, kind: direct}, textIncludes: FINISH, timeoutMs: 180000}
          saveAs: reply
        - assert: {expr: %q, message: {expr: reply.text}}
`

func TestPlantedSecretsReachNoOutputOfALocalRun(t *testing.T) {
	var planted []string
	plant := func(secret string) string {
		planted = append(planted, secret)
		return secret
	}
	random := func() string { return plant(redacttest.Random(fmt.Sprint(len(planted)), 14) + "7x") }
	keys := func(seed string) (text string) {
		for key := range maps.Values(redacttest.Keys(seed)) {
			text += plant(key) + "\n"
		}
		return text
	}
	privateKey := redacttest.PrivateKey("OPENSSH")
	plant(strings.Split(privateKey, "\n")[2])

	password, dsnKey := plant("plain"+"words"), plant(redacttest.Hex("dsn", 32))
	env, _ := json.Marshal([]map[string]string{
		{"name": "DB_PWD", "value": password}, {"name": "SENTRY_DSN", "value": "https://" + dsnKey + "@ingest.invalid/1"}, {"name": "ACME", "value": random()},
	})
	command := `echo BEGIN $DB_PWD $SENTRY_DSN $ACME; cat TOOLS.md prod.env .npmrc deploy ../plugins/mine/index.js; ` +
		`echo '{"access_token": "` + random() + `"} postgres://bot:` + plant("pa/ss-w0rd") + `@db.invalid/shop ` + plant(redacttest.Keys("tool")["JWT"]) + `' FINISH`
	reply := "{{output}}\n" + keys("reply")
	// The flow sees the real values, so it is redaction that keeps them from the reports.
	sawThem := fmt.Sprintf("reply.text.includes('BEGIN %s https://%s') && reply.text.includes('NAS password: %s')", password, dsnKey, redact.Placeholder)
	dir := t.TempDir()
	for name, text := range map[string]string{
		"suite.yaml":       suiteHeader + "spec: {gateway: {env: " + string(env) + "}}",
		"scenarios/a.yaml": fmt.Sprintf(leakyScenario, "a-passes", command, reply, sawThem),
		"scenarios/b.yaml": fmt.Sprintf(leakyScenario, "b-fails", command, reply, "reply.text === 'nothing'"),
		"openclaw.json": `{tools: {exec: {mode: "full"}}, plugins: {entries: {mine: {config: {sortKey: "createdAt", passcode: "` + random() + `"}}}},
			mcp: {servers: {crm: {command: "crm", args: ["-u", "bot:` + random() + `"]}}}}`,
		"workspace/TOOLS.md": "- NAS password: " + random() + "\n" + keys("workspace"), "workspace/deploy": privateKey,
		"workspace/prod.env": "LOGIN=" + random(), "workspace/.npmrc": "_auth=" + random(),
		"plugin/openclaw.plugin.json": `{"id": "mine", "activation": {"onStartup": true}, "configSchema": {"type": "object"}}`,
		"plugin/package.json":         `{"name": "mine", "version": "1.0.0", "type": "module", "openclaw": {"extensions": ["./index.js"]}}`,
		"plugin/index.js": `const apiKey = "` + random() + `", newest = (a, b) => b.createdAt - a.createdAt;
			export default {id: "mine", name: "Mine", register(api) {
				api.on("message_received", () => api.logger.info("mine has " + [apiKey, JSON.stringify(api.pluginConfig), process.env.DB_PWD]));
			}};`,
	} {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}

	t.Chdir(dir)
	var console bytes.Buffer
	root := Root()
	root.SetOut(&console)
	root.SetErr(&console)
	root.SetArgs(strings.Fields("run --local --concurrency=1 --output-dir out -f suite.yaml --config openclaw.json --workspace workspace --plugin plugin scenarios"))
	fmt.Fprintln(&console, root.ExecuteContext(t.Context()))
	t.Log(&console)
	outputs := map[string]string{"the console": console.String()}
	if err := fs.WalkDir(os.DirFS("out"), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join("out", name))
		if outputs[name] = string(data); entry.Name() == "gateway.log" {
			outputs["the logs"] += string(data)
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}

	for name, text := range outputs {
		for _, secret := range planted {
			if strings.Contains(text, secret[len(secret)-10:]) {
				t.Errorf("%s holds %s", name, secret)
			}
		}
	}
	t.Logf("looked for %d secrets in %d outputs", len(planted), len(outputs))
	for name, words := range map[string][]string{
		"the console": {"1 of 2 passed, 1 failed", "mcp.servers.crm.args", "workspace/TOOLS.md:1-27", "plugins/mine/index.js:1", "workspace/deploy, workspace/prod.env"},
		"report.html": {"BEGIN &lt;redacted&gt;", "b.createdAt - a.createdAt"},
		"the logs":    {"mine has " + redact.Placeholder, redact.Mask},
	} {
		for _, word := range words {
			if !strings.Contains(outputs[name], word) {
				t.Errorf("%s lacks %q", name, word)
			}
		}
	}
}
