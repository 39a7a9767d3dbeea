//go:build gateway && full

package gateway_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/clawqa/clawqa/internal/testing/labtest"
	"github.com/clawqa/clawqa/qa/labapi"
	_ "github.com/clawqa/clawqa/qa/lanes/drivers"
	"github.com/clawqa/clawqa/qa/local"
)

// The fallback is of another provider, so that a turn still succeeds when the first provider refuses its key.
// The number is the id that Crabline's Telegram gives the sender driver.
const resetPatch = `
commands: {ownerAllowFrom: ["qa-channel:driver", "telegram:347494111"], config: true}
agents: {defaults: {model: {fallbacks: [anthropic/claude-sonnet-4-6]}}}
`

// dirtying returns a scenario with those actions.
func dirtying(actions ...string) string {
	return `
title: Leaves something behind
scenario:
  id: dirtying
  surface: dm
  execution: {timeoutMs: 600000}
  mock:
    rules:
      - {match: {task: refuse the key, model: gpt}, reply: {error: Incorrect API key provided, status: 401}}
      - {match: {task: be busy}, reply: [{error: Rate limit reached, status: 429, once: true}, done]}
      - {match: {task: 'run (?P<command>.*) now'}, calls: [{tool: exec, args: {command: '{{command}}'}}], reply: done}
      - {match: {task: remember}, calls: [{tool: memory_search, args: {query: zebra}}], reply: done}
      - {match: {task: zebra}, reply: done}
flow: {steps: [{name: dirties, actions: [` + strings.Join(actions, ", ") + `]}]}`
}

func say(conversation, sender, text, answer string) string {
	return fmt.Sprintf(`{sendInbound: {conversation: %s, senderId: %s, text: %q}, saveAs: asked}, `+
		`{call: waitForOutboundMessage, args: [{ref: state}, {lambda: {params: [m], expr: %q}}, 120000]}`,
		conversation, sender, text, fmt.Sprintf("m.timestamp > asked.timestamp && /%s/i.test(m.text)", answer))
}

func dm(text, answer string) string { return say("{id: driver, kind: direct}", "driver", text, answer) }

func room(text, answer string) string { return say("{id: room, kind: group}", "driver", text, answer) }

func call(method, params string) string {
	return fmt.Sprintf("{call: env.gateway.call, args: [%s, %s]}", method, params)
}

// varying is what differs between two looks at one Gateway: times, ids and counts.
var varying = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|\d+`)

// look is all that a scenario could find.
type look struct {
	// Shown is what the model is sent, and what the Gateway says of itself.
	Shown []string
	// Files and Tables are those that hold anything.
	Files  map[string]string
	Tables []string
}

// ledgers are the tables that may keep a scenario's rows. The list is this test's own.
var ledgers = []string{
	"cron_run_receipts", "delivery_queue_entries", "flow_runs", "operator_approvals", "session_transcript_archives",
	"task_delivery_state", "task_runs", "worker_session_placements",
}

func lookAt(t *testing.T, lab labtest.Fixture) (l look) {
	t.Helper()
	probe, err := os.ReadFile("testdata/look.yaml")
	if err != nil {
		t.Fatal(err)
	}
	shown := expectReset(t, lab.MustPass(t, string(probe))).Result.Files["output/shown.txt"]
	if !strings.Contains(string(shown), "available_skills") {
		t.Fatalf("the look shows no prompt: %.500s", shown)
	}
	text := varying.ReplaceAllString(string(shown), "#")
	l.Shown = strings.Split(strings.ReplaceAll(text, `\n`, "\n"), "\n")
	dump, err := exec.CommandContext(t.Context(), "node", "--no-warnings", "testdata/dump.mjs", filepath.Join(lab.Dir, "state", "gateway")).Output()
	if err == nil {
		err = json.Unmarshal(dump, &l)
	}
	if err != nil {
		t.Fatal(err)
	}
	l.Tables = slices.DeleteFunc(slices.Compact(l.Tables), func(table string) bool { return slices.Contains(ledgers, table) })
	return l
}

func expectReset(t *testing.T, outcome labapi.Outcome) labapi.Outcome {
	t.Helper()
	if !outcome.Reusable {
		t.Fatalf("the lab was not reset: %q", outcome.Result.Notes)
	}
	return outcome
}

func expectRetired(t *testing.T, outcome labapi.Outcome, words ...string) {
	t.Helper()
	for _, word := range words {
		if notes := strings.Join(outcome.Result.Notes, "\n"); outcome.Reusable || !strings.Contains(notes, word) {
			t.Errorf("the lab was not retired for %q: %s", word, notes)
		}
	}
}

// expectAsFresh runs each scenario in a lab that has run none, and compares the Gateway with what it was.
func expectAsFresh(t *testing.T, lab labtest.Fixture, scenarios map[string]string) {
	t.Helper()
	fresh := lookAt(t, lab)
	for _, name := range slices.Sorted(maps.Keys(scenarios)) {
		expectReset(t, lab.MustPass(t, scenarios[name]))
		if diff := cmp.Diff(fresh, lookAt(t, lab)); diff != "" {
			t.Errorf("after %s (-fresh +now):\n%s", name, diff)
		}
	}
}

var choices = dirtying(
	dm("/tts limit 500", "500"), dm("/model mock-openai/gpt-5.5-alt", "alt"), dm("/think high", "high"), dm("/usage full", "full"),
	dm("/reasoning on", "enabled"), dm("/name zebra", "zebra"), dm("a zebra", "done"), dm("/verbose on", "enabled"),
)

func TestAResetGatewayIsAsAFreshOneOrIsRetired(t *testing.T) {
	lab := labtest.Open(t, local.Options{ConfigPatch: resetPatch})
	builtin := func(name string) string {
		text, err := os.ReadFile("../../scenario/builtin/" + name + ".yaml")
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	expectAsFresh(t, lab, map[string]string{
		"choices":          choices,
		"a room's choices": dirtying(room("/activation always", "always"), room("/queue collect", "collect"), room("@openclaw a zebra", "done")),
		"new sessions":     dirtying(dm("a zebra", "done"), dm("/new", "new"), room("@openclaw a zebra", "done"), room("/new", "new")),
		"files": dirtying(dm(`run mkdir -p skills/z $OPENCLAW_STATE_DIR/media; touch ../zebra ~/zebra $OPENCLAW_STATE_DIR/media/zebra; `+
			`printf -- '---\nname: zebra\ndescription: zebra\n---\n' > skills/z/SKILL.md; sleep 1 now`, "done"), room("@openclaw a zebra", "done")),
		"an event and an approval": dirtying(dm("a zebra", "done"), call("system-event", "{text: zebra}"), call("tts.enable", "{}"),
			call("exec.approval.request", "{command: zebra, twoPhase: true}")),
		"a rate limit": dirtying(dm("be busy", "done")),
		"a cron job":   builtin("scheduling/cron-callback"),
	})
	// The Gateway may have dropped its memory index by the time of the comparison, so that need not be named.
	expectRetired(t, lab.MustPass(t, dirtying(
		dm("run mkdir -p $OPENCLAW_STATE_DIR/skills/z; echo zebra > $OPENCLAW_STATE_DIR/skills/z/SKILL.md now", "done"),
		dm("remember", "done"), call("exec.approvals.set", "{file: {version: 1, defaults: {ask: always}}}"), dm("a zebra; refuse the key", "done"),
	)), "state/skills/z/SKILL.md", "exec_approvals_config", "auth_profile_state")
}

// For 30 minutes the Gateway names an ended subagent and its task to the parent's model, and no call makes it forget.
func TestASubagentRetiresTheLab(t *testing.T) {
	handoff, err := os.ReadFile("../../scenario/builtin/agents/subagent-handoff.yaml")
	if err != nil {
		t.Fatal(err)
	}
	expectRetired(t, labtest.Open(t, local.Options{}).MustPass(t, string(handoff)), "subagent_runs")
}

func TestOnAChannelAResetGatewayIsAsAFreshOneOrIsRetired(t *testing.T) {
	lab := labtest.Open(t, local.Options{Driver: "crabline", Channel: "telegram", ConfigPatch: resetPatch})
	expectAsFresh(t, lab, map[string]string{"choices": choices})
	expectRetired(t, lab.MustPass(t, dirtying(dm("a zebra; refuse the key", "done"))), "auth_profile_state")
}

func TestWhatCannotBeUndoneRetiresTheLab(t *testing.T) {
	for name, c := range map[string]struct{ patch, actions, want string }{
		"a queue mode": {"", dm("/queue collect", "collect"), "the main session keeps its queueMode"},
		"an allowlist": {"", dm("/allowlist add dm 1001", "added"), "config has changed"},
		"a pairing":    {"channels: {telegram: {dmPolicy: pairing, allowFrom: ['1']}}", dm("hello", "pairing"), "channel_pairing_requests"},
		"a message that was overheard": {
			"channels: {telegram: {groups: {'*': {requireMention: true}}}}",
			"{sendInbound: {conversation: {id: room, kind: group}, senderId: driver, text: a zebra}}, {waitForNoOutbound: {quietMs: 500}}", "overheard",
		},
	} {
		t.Run(name, func(t *testing.T) {
			lab := labtest.Open(t, local.Options{Driver: "crabline", Channel: "telegram", ConfigPatch: resetPatch + c.patch})
			expectRetired(t, lab.MustPass(t, dirtying(c.actions)), c.want)
		})
	}
}
