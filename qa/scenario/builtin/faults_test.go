package builtin_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/clawqa/clawqa/qa/scenario/catalog"
)

// fault breaks one thing that a scenario is there to catch. It never touches the scenario's checks.
type fault struct {
	scenario string
	// quick faults run in `make test`; the rest need the tag full.
	quick bool
	// configPatch is applied to the running Gateway before the first step.
	configPatch string
	// edits are pairs of old and new text in the scenario block: a wrong mock rule, or a shorter timeout.
	edits []string

	wantStep, wantMessage string
}

var faults = slices.Concat(contractFaults, providerFaults, []fault{
	{
		scenario: "dm-chat-baseline", quick: true,
		edits:    []string{"Your token is {{token}}.", "Your token is the usual one."},
		wantStep: "answers in the same DM", wantMessage: "expected the reply to repeat",
	},
	{
		scenario: "channel-chat-baseline", quick: true,
		configPatch: "{channels: {qa-channel: {groups: {mention-only: {requireMention: false}}}}}",
		wantStep:    "ignores a message with no mention", wantMessage: "expected no outbound messages",
	},
	{
		scenario: "thread-follow-up", quick: true,
		edits:    []string{"history: 'we are discussing", "history: 'never said"},
		wantStep: "answers a follow-up from the thread's context", wantMessage: "expected the follow-up to name build",
	},
	{
		scenario: "message-action-lifecycle", quick: true,
		configPatch: "{tools: {message: {actions: {allow: [send, react, read, search, delete]}}}}",
		wantStep:    "edits it", wantMessage: "expected the notice to say",
	},
	{
		scenario: "gateway-restart-resume", quick: true,
		configPatch: "{session: {resetTriggers: ['What is my ticket?']}}",
		wantStep:    "answers the missed question from the old session", wantMessage: "expected the ticket",
	},
	{
		scenario:    "cron-callback",
		configPatch: "{cron: {enabled: false}}",
		edits:       []string{"timeoutMs: 90000", "timeoutMs: 15000"},
		wantStep:    "delivers the reminder when it is due", wantMessage: "the bot said nothing",
	},
	{
		scenario: "memory-recall",
		edits:    []string{"args: {query: locker code}", "args: {query: locker code, corpus: sessions}"},
		wantStep: "recalls the fact by searching memory", wantMessage: "expected the locker code",
	},
	{
		scenario:    "model-switch",
		configPatch: "{commands: {text: false}}",
		wantStep:    "asks the alternate model after /model", wantMessage: "-alt to be asked",
	},
	{
		scenario:    "subagent-handoff",
		configPatch: "{tools: {subagents: {tools: {deny: [read]}}}}",
		wantStep:    "reports what the subagent read", wantMessage: "expected the serial number",
	},
	{
		scenario:    "repo-reading",
		configPatch: "{tools: {fs: {workspaceOnly: true}}}",
		wantStep:    "lists the repository", wantMessage: "expected the listing to have",
	},
	{
		scenario: "docs-reading",
		edits:    []string{"args: {path: '{{page}}'}", "args: {path: IDENTITY.md}"},
		wantStep: "answers from both documents", wantMessage: `and the heading "Testing"`,
	},
	{
		scenario: "lobster-invaders-build",
		edits:    []string{"path: '{{file}}'\n", "path: elsewhere.html\n"},
		wantStep: "writes the game", wantMessage: "expected lobster-invaders.html to be a page",
	},
	{
		scenario:    "reply-arrives-whole",
		configPatch: "{channels: {qa-channel: {responsePrefix: '[bot]'}}}",
		wantStep:    "repeats a short text and a long one", wantMessage: "characters that were sent",
	},
	{
		scenario: "overlapping-messages",
		edits:    []string{"Second answer: {{token}}", "Second answer: {{token}}, or Second answer"},
		wantStep: "answers neither twice", wantMessage: "at most once",
	},
	{
		scenario:    "prompt-files",
		configPatch: "{agents: {defaults: {contextInjection: never}}}",
		wantStep:    "sends the files as instructions", wantMessage: "expected the instructions to hold AGENTS.md",
	},
	{
		scenario:    "second-person-dm",
		configPatch: "{session: {dmScope: main}}",
		wantStep:    "keeps it from the second", wantMessage: "expected the model to know no secret",
	},
	{
		scenario:    "stranger-dm",
		configPatch: "{channels: {qa-channel: {allowFrom: [alice, bob, mallory]}}}",
		wantStep:    "ignores a stranger", wantMessage: "the first was to mallory",
	},
	{
		scenario: "chosen-silence",
		edits:    []string{"reply: NO_REPLY", "reply: Count me in."},
		wantStep: "stays out of the chatter", wantMessage: "expected no outbound messages",
	},
	{
		scenario:    "command-approval",
		configPatch: "{tools: {exec: {security: full, ask: 'off'}}}",
		wantStep:    "holds the command back", wantMessage: "and it has run",
	},
	{
		scenario:    "channel-participant-identity-inspection",
		configPatch: "{logging: {audit: {executionIdentity: false}}}",
		wantStep:    "identifies the sender of a DM", wantMessage: "expected a person",
	},
	{
		scenario: "control-ui-chat",
		edits:    []string{"Yours is {{parcel}}.", "I have lost it.", "answerTimeoutMs: 120000", "answerTimeoutMs: 15000"},
		wantStep: "answers a question typed there from the DM's history", wantMessage: "Yours is",
	},
})

func (f fault) original(t *testing.T) *catalog.Scenario {
	t.Helper()
	matched, err := builtinCatalog(t).Match(catalog.Selector{IDs: []string{f.scenario}})
	if err != nil {
		t.Fatal(err)
	}
	return matched[0]
}

// apply returns the text of the faulty copy.
func (f fault) apply(t *testing.T, text string) string {
	t.Helper()
	const flowStart = "\nflow:\n  steps:\n"
	head, steps, found := strings.Cut(text, flowStart)
	if !found {
		t.Fatalf("the file has no %q", flowStart)
	}
	for edit := range slices.Chunk(f.edits, 2) {
		if n := strings.Count(head, edit[0]); n != 1 {
			t.Fatalf("the scenario block has %q %d times, want once", edit[0], n)
		}
		head = strings.Replace(head, edit[0], edit[1], 1)
	}
	if f.configPatch != "" {
		steps = "    - {name: breaks the config, actions: [{call: patchConfig, args: [{env: {ref: env}, restartDelayMs: 1, patch: " +
			f.configPatch + "}]}]}\n" + steps
	}
	return head + flowStart + steps
}

func TestEveryScenarioHasAFault(t *testing.T) {
	for _, s := range builtinCatalog(t).Scenarios {
		// These need their lane, and have their faults in its package.
		if strings.HasPrefix(s.ID, "whatsapp-") {
			continue
		}
		if !slices.ContainsFunc(faults, func(f fault) bool { return f.scenario == s.ID }) {
			t.Errorf("%s has never been seen to fail: add a fault for it to the table in faults_test.go", s.ID)
		}
	}
}

// This catches a stale row at once, where the Gateway would need a boot or the tag full.
func TestEveryFaultFitsItsScenario(t *testing.T) {
	for _, f := range faults {
		t.Run(f.scenario, func(t *testing.T) {
			original := f.original(t)
			faulty, err := catalog.Parse("the faulty copy", []byte(f.apply(t, original.Text)))
			if err != nil {
				t.Fatal(err)
			}
			if faulty.Text == original.Text || f.wantMessage == "" {
				t.Error("the fault changes nothing, or expects no message")
			}
			if !slices.ContainsFunc(original.Flow.Steps, func(step catalog.StepDefinition) bool { return step.Name == f.wantStep }) {
				t.Errorf("the scenario has no step %q", f.wantStep)
			}
		})
	}
}
