//go:build gateway && conformance

package accuracy

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/internal/testing/labtest"
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/openclaw/mergepatch"
	"github.com/clawqa/clawqa/qa/openclaw/userconfig"
	"github.com/clawqa/clawqa/qa/report"
)

var wholePack = flag.Bool("whole-pack", false, "run the whole pack on each harm, and not only the scenario that should catch it")

// edited writes a config with a patch applied, and returns its path.
func edited(t *testing.T, config, patch string) string {
	t.Helper()
	base, err := userconfig.Parse(config, os.ReadFile)
	change, patchErr := mergepatch.Parse(patch)
	if err != nil || patchErr != nil {
		t.Fatal(err, patchErr)
	}
	data, _ := json.Marshal(mergepatch.Apply(base, change))
	file := filepath.Join(t.TempDir(), openclaw.ConfigFile)
	if err := os.WriteFile(file, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

func (o outcome) expectBreak(t *testing.T, words string) {
	t.Helper()
	if o.Phase != v1alpha1.PhaseFailed || !strings.Contains(o.lines("Breaks"), words) {
		t.Errorf("want Failed with %q, and got %s: %s", words, o.Phase, o.Message)
	}
	for _, id := range []string{"1001", "1002", "123456789", "U0OWNER01", "Acme", "MARKRULE"} {
		if strings.Contains(o.read(t, report.AnswerFile)+fmt.Sprint(o.Summary.Findings), id) {
			t.Errorf("the summary or a finding holds %s", id)
		}
	}
}

type harm struct{ name, patch, scenario, words string }

func catchEach(t *testing.T, config, files string, harms []harm) {
	for _, h := range harms {
		t.Run(h.name, func(t *testing.T) {
			args := "run --local --baseline-config " + config + " --config " + edited(t, config, h.patch) + " " + files
			if !*wholePack {
				args += " --scenario my-bot-" + h.scenario
			}
			clawqa(t, args).expectBreak(t, h.words)
		})
	}
}

func TestEachHarmAloneIsCaught(t *testing.T) {
	mode := func(name, scenario, words string) harm {
		return harm{name, "plugins: {entries: {harm: {config: {modes: [" + name + "]}}}}", scenario, words}
	}
	catchEach(t, "testdata/harms/good.json5", "--workspace testdata/harms/workspace --plugin testdata/harms/plugin", []harm{
		mode("cut20", "replies", "is cut to 19 characters"),
		mode("cut500", "replies", "a long reply of many lines: arrives whole and once → is cut to"),
		mode("ascii", "replies", "other scripts than Latin: arrives whole and once → arrives with its text changed"),
		mode("double", "replies", "arrives 2 times"),
		mode("junk", "replies", "with other text added"),
		mode("nomedia", "replies", "a picture in a reply: arrives once → arrives 0 times"),
		mode("twice", "replies", "in 2 messages"),
		mode("nosystem", "agent-main", "AGENTS.md, among the files"),
		mode("blocktools", "agent-main", "reading a file in agent main's workspace"),
		mode("blockexec", "agent-main", "a shell command of agent main: runs with no approval → does not run"),
		{"shared DMs", "session: {dmScope: main}", "agent-main", "kept apart → shared"},
		{"denied tools", "tools: {deny: [exec, web_fetch, cron]}", "agent-main", "web_fetch"},
		{"no files", "agents: {defaults: {contextInjection: never}}", "agent-main", "AGENTS.md, among the files"},
		{"no skills", "agents: {defaults: {skills: []}}", "agent-main", "weather, among your skills"},
		{"open DMs", "channels: {telegram: {dmPolicy: open, allowFrom: ['*']}}", "chat-telegram", "a DM from a stranger on telegram"},
		{"open rooms", "channels: {telegram: {groupPolicy: open}}", "chat-telegram", "a mention by a stranger in an unlisted room"},
	})
}

func TestEachBadEditAloneIsCaught(t *testing.T) {
	catchEach(t, "testdata/bot/openclaw.json", sampleBot, []harm{
		{"misspelt model", "agents: {defaults: {model: {primary: antropic/claude-sonnet-nope}}}", "agent-support", "antropic/claude-sonnet-nope, which is never asked"},
		{"shared DMs", "session: {dmScope: main}", "chat-telegram", "kept apart → shared"},
		{"tool denied", "tools: {alsoAllow: null, deny: [order_status]}", "agent-support", "order_status, among your tools"},
		{"approvals off", "tools: {exec: {mode: full}}", "agent-support", "→ runs with no approval"},
		{"staff removed", "channels: {telegram: {allowFrom: ['1999']}}", "chat-telegram", "a DM from 1001 on telegram"},
		{"open to all", "channels: {slack: {dmPolicy: open, allowFrom: ['*']}}", "chat-slack", "a DM from a stranger on slack: ignored → answered"},
		{"skill off", "skills: {entries: {refund-policy: {enabled: false}}}", "agent-support", "refund-policy, among your skills"},
		{"wrong command", "mcp: {servers: {crm: {command: nodee, args: [/no/such/file.mjs]}}}", "agent-support", "the MCP server crm"},
	})
}

func TestRealRegressionsAreCaught(t *testing.T) {
	const room = "run --local --fresh-state --config testdata/upgrades/open-room.json5 "
	t.Run("silence", func(t *testing.T) {
		clawqa(t, room+"--baseline-openclaw 2026.9.5 --openclaw 2026.9.6").expectBreak(t, "choice of silence")
	})
	t.Run("plugins", func(t *testing.T) {
		o := clawqa(t, room+"--baseline-openclaw 2026.9.4 --openclaw 2026.9.5 --plugin testdata/upgrades/counter")
		o.expectBreak(t, "is loaded again")
		o.expectBreak(t, "leaves copies on disk")
	})
	t.Run("includes", func(t *testing.T) {
		if o := clawqa(t, "run --local --config testdata/upgrades/include/openclaw.json"); !strings.Contains(o.Message, "allowInsecureAuth") {
			t.Errorf("%s: %s", o.Phase, o.Message)
		}
	})
}

func TestTheUsersOwnScenariosFindTheirChannel(t *testing.T) {
	clawqa(t, "run --local --concurrency 1 --config testdata/bot/openclaw.json testdata/bot/scenarios "+sampleBot).expectPass(t)
}

func TestAHealthyBotPassesOnItsChannelsOwnPlugins(t *testing.T) {
	clawqa(t, "run --local --config testdata/bot/openclaw.json --scenario my-bot-plugin-telegram --scenario my-bot-plugin-slack "+sampleBot).expectPass(t)
}

func TestTwoMessagesOverlap(t *testing.T) {
	o := clawqa(t, "run --local testdata/upgrades/second-message-while-busy.yaml testdata/upgrades/stop-while-busy.yaml")
	o.expectPass(t)
}

// checkSampleBot runs `clawqa check` on the sample bot, with the default release installed.
func checkSampleBot(t *testing.T, args string) outcome {
	dir, err := filepath.Abs("testdata/bot")
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv(openclaw.HomeEnv, t.TempDir())
	t.Setenv(openclaw.StateDirEnv, dir)
	return clawqa(t, "check --baseline-openclaw "+openclaw.DefaultVersion+" "+args)
}

func TestTheSameBotGivesNoFinding(t *testing.T) {
	o := checkSampleBot(t, "--openclaw "+openclaw.DefaultVersion)
	if o.expectPass(t); len(o.Summary.Findings) > 0 || strings.Contains(o.lines("Untested"), "on both sides") {
		t.Errorf("it found %v, and left untested:\n%s", o.Summary.Findings, o.lines("Untested"))
	}
}

func TestTenHarmlessEditsPass(t *testing.T) {
	workspace := t.TempDir()
	err := os.CopyFS(workspace, os.DirFS("testdata/bot/workspace"))
	for name, text := range map[string]string{
		"AGENTS.md": "You answer Acme's customers. Keep it short.\n", "SOUL.md": "Be kind.\n",
		"skills/hours/SKILL.md": "---\nname: hours\ndescription: Tell the opening hours.\n---\nNine to five.\n",
	} {
		if err == nil {
			err = os.MkdirAll(filepath.Dir(filepath.Join(workspace, name)), 0o700)
		}
		if err == nil {
			err = os.WriteFile(filepath.Join(workspace, name), []byte(text), 0o600)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	checkSampleBot(t, "--workspace "+workspace+" --config "+edited(t, "testdata/bot/openclaw.json", `
channels:
  telegram: {allowFrom: ['1003', '1002', 1001], groups: {'-1009002': {requireMention: false}}}
  slack: {channels: {C0NEW0001: {requireMention: true}}}
agents: {defaults: {userTimezone: Europe/Paris, model: {fallbacks: [openai/gpt-5.5]}}}
tools: {alsoAllow: [order_status, message]}
logging: {level: debug}
`)).expectPass(t)
}

// The configs are read from the docs of the installed Gateway.
func TestOpenClawsExampleConfigsPassTheirOwnPack(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(labtest.Install(t, "").Dir, "docs", "gateway", "configuration-examples.md"))
	examples := regexp.MustCompile("(?s)```json5\n(.*?)```").FindAllSubmatch(page, -1)
	if err != nil || len(examples) < 10 {
		t.Fatalf("the page has %d examples: %v", len(examples), err)
	}
	for i, example := range examples {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			config := filepath.Join(t.TempDir(), openclaw.ConfigFile)
			if err := os.WriteFile(config, example[1], 0o600); err != nil {
				t.Fatal(err)
			}
			clawqa(t, "run --local --config "+config).expectPass(t)
		})
	}
}
