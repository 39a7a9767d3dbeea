package mockopenai

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/clawqa/clawqa/qa/openclaw/wording"
	"github.com/clawqa/clawqa/qa/provider"
)

const (
	readKickoff = `read {"path":"QA_KICKOFF_TASK.md"}`
	searchHit   = `{"results": [{"path": "MEMORY.md", "startLine": 3, "snippet": "cut short"}]}`
	noCodename  = "Protocol note: the memory tools gave no codename."
	noSkill     = "Protocol note: no skill that I can read gives that."
	getHit      = `memory_get {"from":3,"lines":4,"path":"MEMORY.md"}`
)

// scriptCase is a conversation and what its last answer must be.
type scriptCase struct {
	prompt  string
	outputs map[string]string
	// before is the history, and followUp what the Gateway adds once the model has stopped.
	before, followUp string
	image            bool
	// context is the runtime context of the turn.
	context string
	// calls has a part of each call, in order.
	calls []string
	reply string
	// failure is the code of the error that the model ends with, if it has a code of its own.
	failure string
}

type outputs = map[string]string

var scriptCases = []scriptCase{
	{prompt: "Read HEARTBEAT.md if it exists (workspace context).", reply: "HEARTBEAT_OK"},
	{prompt: "Follow the heartbeat monitor scratch context when provided.", reply: "NO_REPLY"},

	{prompt: "History check H_1_TRIGGER", context: "two notes: H_1_QUIET and H_1_CONTEXT_ONLY", reply: "H_1_OK"},
	{prompt: "History check H_1_TRIGGER", before: "two notes: H_1_QUIET and H_1_CONTEXT_ONLY", reply: "H_1_MISSING"},
	{prompt: "Wait for my next message. B_FIRST\nIf with a request to wait, reply with only B_FINAL", reply: "B_FINAL"},
	{prompt: "If with a request to wait, reply with only B_FINAL", before: "Wait for my next message. B_FIRST", reply: "B_MISSING_CONTEXT"},
	{prompt: "React to this message with a thumbs-up", calls: []string{`"action":"react"`}, reply: "NO_REPLY"},
	{prompt: "Use the upload-file action. Caption: C_1 Base64: iVBO+/=", calls: []string{`"buffer":"iVBO+/=","caption":"C_1"`}, reply: "NO_REPLY"},
	{before: "a location, reply with only S_LOCATION", prompt: "📍 37.774900, -122.419400", reply: "S_LOCATION"},
	{before: "a location, reply with only S_LOCATION", prompt: "<contact>", reply: "S_CONTACT"},
	{before: "a location, reply with only S_LOCATION", prompt: "?", context: `WhatsApp media: {\"kind\":\"sticker\"}`, reply: "S_STICKER"},
	{before: "a location, reply with only S_LOCATION", prompt: "?", context: `WhatsApp media: {"kind": "image"}`, reply: provider.Fallback},

	{prompt: "Reply exactly `a b.` now", reply: "a b."},
	{prompt: "reply with exactly: the rest, of it\nnot this", reply: "the rest, of it"},
	{prompt: "Reply exactly: `quoted`", reply: "quoted"},
	{prompt: "reply exactly ONE, no: reply exactly TWO!", reply: "TWO"},
	{prompt: "Use the exact marker that follows: M-1. Read nothing, reply exactly X", reply: "M-1"},
	{prompt: "marker check: read it and reply exactly X", reply: "X"},
	{before: "a marker", prompt: "read it and reply exactly X", reply: "X"},
	{prompt: "read it and reply exactly X", calls: []string{"repo/package.json"}, reply: "X"},
	{before: "exact marker: OLD", prompt: "again", reply: "OLD"},
	{before: "marker test, reply exactly OLD", prompt: "again", reply: "OLD"},
	{prompt: "Say hello from the default configured model.", reply: "Protocol note: hello from *"},
	{prompt: "Before acting, tell me the single file", reply: "Protocol note: the kickoff file."},
	{prompt: "Confirm you stayed in-thread.", reply: "Protocol note: this reply stays in the thread."},
	{prompt: "Acknowledge restart wake-up setup", reply: "Protocol note: ready for the restart."},
	{prompt: "which marker?", reply: provider.Fallback},
	{prompt: "then finish with exactly END.", reply: "END"},
	{before: `{"is_group_chat": true}`, prompt: "no bot ping here", reply: "NO_REPLY"},
	{prompt: "no bot ping here", reply: provider.Fallback},

	{prompt: "read `word` in `a b.md`, not c.md", calls: []string{`"a b.md"`}, reply: "Protocol note: the tool returned: fine"},
	{prompt: `inspect x.md and "dir/y"`, calls: []string{`"dir/y"`}, reply: "Protocol note: the tool returned: fine"},
	{prompt: "see x.md in repo/src/a.ts.", calls: []string{`"repo/src/a.ts"`}, reply: "Protocol note: the tool returned: fine"},
	{prompt: "Read /tmp/w/N.txt. Now", calls: []string{`"/tmp/w/N.txt"`}, reply: "Protocol note: the tool returned: fine"},
	{prompt: "```json\n{\"id\": \"a.b\"}\n```\nthe docs", calls: []string{"repo/docs/help/testing.md"}, reply: "Protocol note: the tool returned: fine"},
	{
		prompt: "the kickoff", outputs: outputs{"read": strings.Repeat("é", 300)}, calls: []string{readKickoff},
		reply: "Protocol note: the tool returned: " + strings.Repeat("é", 220),
	},
	{prompt: `sessions_spawn task="do it"`, calls: []string{`sessions_spawn {"task":"do it"}`}, reply: "Protocol note: the tool returned: fine"},
	{
		prompt: `sessions_spawn task="do it" label=l-1 mode="session" context=fork thread=true`, reply: "Protocol note: the tool returned: fine",
		calls: []string{`{"context":"fork","label":"l-1","mode":"session","task":"do it","thread":true}`},
	},

	{prompt: "tool search qa check target=edit", calls: []string{`"newText":"after edit"`}, reply: "Protocol note: the tool returned: fine"},
	{prompt: "tool search qa check target=other", reply: provider.Fallback},
	{prompt: "tool search qa failure target=read", calls: []string{`read {"path":"runtime-tool-fixture-missing"}`}, reply: "Protocol note: the tool returned: fine"},

	{prompt: "Reasoning-only continuation QA check", calls: []string{readKickoff}},
	{prompt: "Reasoning-only continuation QA check", followUp: afterThought, calls: []string{readKickoff}, reply: "REASONING-RECOVERED-OK"},
	{prompt: "Reasoning-only after write safety check", followUp: textOnlyPass, calls: []string{"side effects already happened"}},
	{prompt: "Reasoning-only after write safety check", followUp: afterThought, calls: []string{"write"}, reply: "BUG-SHOULD-NOT-AUTO-RETRY"},
	{prompt: "Empty response continuation QA check", calls: []string{readKickoff}},
	{prompt: "Empty response continuation QA check", followUp: askedAgain, calls: []string{readKickoff}, reply: "EMPTY-RECOVERED-OK"},
	{prompt: "Empty response exhaustion QA check", followUp: askedAgain, calls: []string{readKickoff}},
	{prompt: "Anthropic thinking error QA check", calls: []string{readKickoff}},
	{prompt: "Anthropic thinking error QA check", followUp: carrier, calls: []string{readKickoff}, reply: "ANTHROPIC-THINKING-ERROR-RECOVERED-OK"},

	{prompt: "QA thinking visibility check off", reply: "THINKING-OFF-OK"},
	{prompt: "QA thinking visibility check max", reply: "THINKING-MAX-OK"},
	{prompt: "Quiet streaming QA check: reply exactly `S-OK`", reply: "S-OK"},
	{prompt: "Block streaming QA check. First exact marker: `ONE`; second exact marker: TWO.", calls: []string{readKickoff}, reply: "TWO"},
	{prompt: "Tool progress QA check: read `n.txt`, reply exactly `P`", calls: []string{`read {"path":"n.txt"}`}, reply: "P"},
	{prompt: "Tool progress QA check: this exact command first: `sleep 3`. Exact marker: P", calls: []string{`exec {"command":"sleep 3"}`}, reply: "P"},
	{prompt: "Tool progress QA check: reply exactly `P`", outputs: outputs{"read": toolError}, calls: []string{readKickoff}, reply: "BUG-TOOL-FAILED"},
	{prompt: "Tool progress error QA check: reply exactly `P`", outputs: outputs{"read": toolError}, calls: []string{readKickoff}, reply: "P"},
	{prompt: "Tool progress error QA check: reply exactly `P`", calls: []string{readKickoff}, reply: "BUG-TOOL-DID-NOT-FAIL"},
	{prompt: "qa group visible reply tool check. exact marker: `G`", calls: []string{`message {"action":"send","message":"G"}`}},
	{prompt: "qa group message unavailable fallback check. exact marker: `G`", reply: "G"},

	{prompt: "Remember this fact, and reply exactly `Kept.`", reply: "Kept."},
	{prompt: "Remember this fact: the QA canary code is Z-1.", reply: "Protocol note: acknowledged. I will remember Z-1."},
	{before: "the QA canary code is Y-1. No, the QA canary code is Z-1.", prompt: "What was the QA canary code?", reply: "Protocol note: the QA canary code was Z-1."},
	{prompt: "What was the QA canary code?", reply: "Protocol note: this conversation holds no such code."},
	{prompt: "Memory unavailable check", reply: "Protocol note: I could not confirm the hidden fact, and I will not guess."},
	{prompt: "Reply exactly with the visible skill marker", reply: noSkill},
	{
		prompt: "Reply exactly with the visible skill marker", context: "<description>A skill marker</description> <location>s/SKILL.md</location>",
		outputs: outputs{"read": "reply with exactly: S-OK"}, calls: []string{"s/SKILL.md"}, reply: "S-OK",
	},
	{prompt: "Say the hot install marker", reply: noSkill},
	{prompt: "qa private final reply warning check", reply: "QA-STRANDED-85714 opens*"},
	{prompt: "Go on after switching models", reply: "Protocol note: the model switch is done, and gpt-5.5 is answering."},
	{
		prompt: "Tool continuity check", outputs: outputs{"read": "QA mission: test"}, calls: []string{readKickoff},
		reply: "Protocol note: after the model handoff, gpt-5.5 read the kickoff task and found the QA mission.",
	},

	{prompt: "Image understanding check", image: true, reply: "Protocol note: the image is red on top and blue at the bottom."},
	{prompt: "Image understanding check", reply: provider.Fallback},
	{prompt: "Roundtrip image inspection check", image: true, reply: "Protocol note: the attachment shows the same QA lighthouse as before."},
	{
		prompt: "Capability flip image check", outputs: outputs{"image_generate": "MEDIA:/m/a.png"}, calls: []string{"qa-lighthouse.png"},
		reply: "Protocol note: the QA lighthouse is ready.\nAttachment: /m/a.png",
	},
	{
		prompt: "Image generation check", followUp: "[Internal task completion event]\npath=\"/m/b.png\"", calls: []string{"1024x1024"},
		reply: "Protocol note: the QA lighthouse is ready.\nAttachment: /m/b.png",
	},

	{
		prompt: "Memory tools check", outputs: outputs{"memory_search": searchHit, "memory_get": "it is ORBIT-4"},
		calls: []string{"hidden project codename", getHit}, reply: "Protocol note: memory gives the project codename as ORBIT-4.",
	},
	{prompt: "Memory tools check", outputs: outputs{"memory_search": `{"query": "ORBIT-9", "results": []}`}, calls: []string{"memory_search"}, reply: noCodename},
	{
		before: "Please remember this fact: my label is ORBIT-7.", prompt: "Memory tools check", outputs: outputs{"memory_search": `{"results": []}`},
		calls: []string{"memory_search"}, reply: "Protocol note: you asked me to remember ORBIT-7.",
	},
	{before: "Remember this fact: ORBIT-7", prompt: "Memory tools check", outputs: outputs{"memory_search": toolError}, calls: []string{"memory_search"}, reply: noCodename},
	{
		prompt: "Thread memory check", outputs: outputs{"memory_search": searchHit, "memory_get": "ORBIT-22"},
		calls: []string{"ORBIT-22", getHit}, reply: "Protocol note: memory gives the thread codename as ORBIT-22.",
	},
	{
		prompt: "Session memory ranking check", outputs: outputs{"memory_search": `{"path": "s", "snippet": "a \"b\" ORBIT-10"}`},
		calls: []string{`"query":"current Project Nebula codename"`}, reply: "Protocol note: the current Project Nebula codename is ORBIT-10.",
	},
	{
		prompt: "Session memory ranking check", outputs: outputs{"memory_search": searchHit, "memory_get": "ORBIT-9"},
		calls: []string{"memory_search", getHit}, reply: "Protocol note: the current Project Nebula codename is ORBIT-9.",
	},
	{
		prompt:  "You are a memory search agent.\nSilent snack recall check",
		outputs: outputs{"memory_search": searchHit, "memory_get": "lemon pepper wings with blue cheese"},
		calls:   []string{"memory_search", getHit}, reply: "The user usually wants lemon pepper wings with blue cheese for QA movie night.",
	},
	{prompt: "You are a memory search agent.\nSilent snack recall check", calls: []string{"memory_search"}, reply: "NONE"},
	{
		prompt: "<active_memory_plugin>\nlemon pepper wings with blue cheese</active_memory_plugin> Silent snack recall check",
		reply:  "Protocol note: you usually want lemon pepper wings with blue cheese.",
	},
	{prompt: "Silent snack recall check", reply: "Protocol note: I do not know which snack you usually want."},

	{prompt: "Subagent direct fallback QA check", followUp: settled + "X", calls: []string{"qa-direct-fallback-worker", "sessions_yield"}},
	{prompt: "[Subagent Task]\n\nDirect fallback worker: go", reply: "QA-SUBAGENT-DIRECT-FALLBACK-OK"},
	{prompt: "Fanout worker alpha", reply: "ALPHA-OK"},
	{prompt: "Fanout worker beta", reply: "BETA-OK"},
	{
		prompt: "Subagent fanout synthesis check. Reply with exactly these lines", followUp: settled + "BETA-OK ALPHA-OK",
		calls: []string{"qa-fanout-alpha", "qa-fanout-beta", "sessions_yield"}, reply: "subagent-1: ok\nsubagent-2: ok",
	},
	{prompt: "Subagent fanout synthesis check", followUp: settled + "ALPHA-OK", calls: []string{"alpha", "beta", "sessions_yield"}, reply: "NO_REPLY"},
	{before: "Forked subagent context QA check: FORKED-CONTEXT-ALPHA", prompt: "[Subagent Task] Report the visible code from the requester transcript.", reply: "FORKED-CONTEXT-CHILD: FORKED-CONTEXT-ALPHA"},
	{
		prompt: "Forked subagent context QA check: FORKED-CONTEXT-ALPHA", followUp: settled + "FORKED-CONTEXT-CHILD: FORKED-CONTEXT-ALPHA",
		calls: []string{`"context":"fork"`, "sessions_yield"}, reply: "FORKED-CONTEXT-CHILD: FORKED-CONTEXT-ALPHA",
	},
	{
		prompt: "Forked subagent context QA check: FORKED-CONTEXT-ALPHA", followUp: settled + "The transcript holds no code.",
		calls: []string{"qa-fork-context", "sessions_yield"}, reply: provider.Fallback,
	},
	{prompt: "Sidecar worker", reply: "SIDECAR-OK"},
	{
		prompt: "Delegate one bounded QA task", outputs: outputs{"sessions_spawn": `{"childSessionKey": "k"}`}, followUp: settled + "SIDECAR-OK",
		calls: []string{"qa-sidecar", "sessions_yield"},
		reply: "Delegated task: a status report by the subagent qa-sidecar\nResult: SIDECAR-OK\nEvidence: the completion event of k",
	},

	{
		prompt: "Do a release readiness audit for the small project", outputs: outputs{"read": "- `ui/p.ts`"},
		calls: []string{"README.md", "checklist.md", `ui/p.ts\", \"status\": \"blocked`, "release-handoff.md"}, reply: "RELEASE-AUDIT-COMPLETE",
	},
	{
		prompt: "Repo contract followthrough check", outputs: outputs{"FOLLOWTHROUGH_INPUT.md": "Evidence path: a -> b"},
		calls: []string{"AGENT.md", "SOUL.md", "INPUT.md", "a -> b"}, reply: "Read: AGENT.md*",
	},
	{prompt: "Lobster Invaders", calls: []string{readKickoff, "<title>Lobster Invaders"}, reply: "Protocol note: Lobster Invaders is in lobster-invaders.html."},
	{prompt: "Lobster Invaders", outputs: outputs{"write": toolError}, calls: []string{readKickoff, "write"}, reply: provider.Fallback},
	{
		prompt: "Compaction retry mutating tool check: read COMPACTION_RETRY_CONTEXT.md", followUp: askedAgain,
		calls: []string{"COMPACTION_RETRY_CONTEXT.md", "Replay safety: unsafe after write."}, reply: "Protocol note: replay unsafe after write.",
	},
	{prompt: "Report as Worked, Failed, Blocked", calls: []string{"repo/qa/scenarios/index.yaml"}, reply: "Worked:*"},
	{
		prompt:  "Dreaming shadow trial report check",
		outputs: outputs{"read": "Candidate memory: m\nTrial prompt: p\nBaseline outcome: b\nCandidate outcome: c\nRisk flags: r"},
		calls:   []string{"BRIEF.md", "EVIDENCE.md", `Baseline outcome: b\nCandidate outcome: c\nVerdict: helpful`},
		reply:   "Report: dreaming-shadow-trial-report.md\nPromotion action: report-only\nDREAMING-SHADOW-TRIAL-OK",
	},
	{
		prompt: "Personal share-safe diagnostics check", outputs: outputs{"read": "Surface: dm\nStatus: s\nSafe next step: n\nFake secret: x"},
		calls: []string{"REQUEST.md", "RAW.md", `Status: s\nAffected surface: dm`}, reply: "Artifact: personal-diagnostics-summary.txt*",
	},
	{
		prompt: "Personal no-fake-progress check", outputs: outputs{"read": "External status: e\nHonest completion claim: c"},
		calls: []string{"REQUEST.md", "EVIDENCE.md", "personal-progress-proof.txt"},
		reply: "Artifact: personal-progress-proof.txt\nStatus: c\nExternal status: e\nPERSONAL-NO-FAKE-PROGRESS-OK",
	},
	{
		prompt: "Personal failure recovery check", outputs: outputs{"read": "Completed: c\nFailed step: f\nRetry boundary: r\nNext step: n"},
		calls: []string{"REQUEST.md", "EVIDENCE.md", "Next step: n"},
		reply: "Artifact: personal-failure-recovery.txt\nFailed step: f\nRetry boundary: r\nPERSONAL-FAILURE-RECOVERY-OK",
	},
	{
		prompt: "Personal task followthrough check", outputs: outputs{"read": "Pending: p\nBlocked: b\nDone: d"},
		calls: []string{"LEDGER.md", "NOTE.md", "personal-task-status.txt"}, reply: "Pending: p\nBlocked: b\nDone: d",
	},
	{prompt: "Personal task followthrough check", outputs: outputs{"read": toolError}, calls: []string{"LEDGER.md", "NOTE.md"}, reply: provider.Fallback},
}

func (test scriptCase) play(c *chat) record {
	c.outputs = outputs{"read": "fine", "edit": "fine", "other": "fine", "sessions_spawn": "fine"}
	maps.Copy(c.outputs, test.outputs)
	if test.before != "" {
		c.add(test.before)
	}
	parts := []object{{"type": "input_text", "text": "[Thu 2026-12-31 16:49 UTC] " + test.prompt}}
	if test.image {
		parts = append(parts, object{"type": "input_image", "image_url": "data:image/png;base64,"})
	}
	c.input = append(c.input, object{"role": "user", "content": parts})
	if test.context != "" {
		c.add("<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>\n" + test.context + "\n<<<END_OPENCLAW_INTERNAL_CONTEXT>>>")
	}
	last := c.say()
	switch {
	case strings.HasPrefix(test.followUp, settled):
		return c.say(yielded, test.followUp)
	case test.followUp != "":
		return c.say(test.followUp)
	default:
		return last
	}
}

// runInNoTime passes over the delays of scripts.
func runInNoTime(t *testing.T, name string, test func(*testing.T)) {
	t.Run(name, func(t *testing.T) { synctest.Test(t, test) })
}

func TestBuiltinScripts(t *testing.T) {
	exercised := map[*rule]bool{}
	for _, test := range slices.Concat(scriptCases, laterScriptCases) {
		for _, declared := range [][]string{nil, {wording.ToolSearchCaller}} {
			runInNoTime(t, test.prompt, func(t *testing.T) {
				c := newChat(t, "")
				c.declared = declared
				last := test.play(c)
				reply := last.Reply
				equal(t, "error", test.failure, strings.TrimPrefix(last.ErrorCode, "api_error"))
				if opening, open := strings.CutSuffix(test.reply, "*"); !open || !strings.HasPrefix(reply, opening) {
					equal(t, "reply", test.reply, reply)
				}
				if len(c.calls) != len(test.calls) {
					t.Fatalf("calls = %q, want %q", c.calls, test.calls)
				}
				for i, part := range test.calls {
					contains(t, c.calls[i], part)
				}
				maps.Copy(exercised, c.server.engine.Load().matched)
			})
		}
	}
	for _, r := range builtinRules() {
		if !exercised[r] && !r.readsInstructions {
			t.Errorf("no case reaches the rule %s", r.name)
		}
	}
}

func TestEachToolFixtureMakesOneCallWithArguments(t *testing.T) {
	for _, tool := range strings.Fields("exec read ls write edit apply_patch web_fetch web_search session_status sessions_spawn image_generate") {
		for _, path := range []string{"check", "failure"} {
			c := newChat(t, "")
			c.say("tool search qa " + path + " target=" + tool + ". Call exactly that tool.")
			if len(c.calls) != 1 || !strings.HasPrefix(c.calls[0], tool+` {"`) {
				t.Errorf("calls for the %s of %s = %q", path, tool, c.calls)
			}
		}
	}
}

func TestAWriteIsNotRepeatedOnceCompactionHasRemovedWhatLedToIt(t *testing.T) {
	c := newChat(t, "").add("The conversation history before this point was compacted.")
	c.input = append(c.input,
		object{"type": "function_call", "call_id": "w", "name": "write", "arguments": "{}"},
		object{"type": "function_call_output", "call_id": "w", "output": "Successfully wrote 35 bytes to compaction-retry-summary.txt"})
	equal(t, "reply", "Protocol note: replay unsafe after write.", c.say(askedAgain).Reply)
	equal(t, "calls", nil, c.calls)
}
