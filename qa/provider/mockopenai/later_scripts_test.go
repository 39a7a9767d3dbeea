package mockopenai

import (
	"slices"
	"strings"
)

const (
	marked    = " exact marker: `M-1`"
	worker    = "[Subagent Task] Subagent "
	undeliver = "[System] Your previous reply was not delivered to the conversation because you did not call message(action=send)."
	brokeOff  = "response_failed_no_details"
	codeRan   = `{"status": "completed", "value": "a note"}`
	tooLong   = "context_length_exceeded"
)

// laterScriptCases are for the scripts of OpenClaw's catalog after June 2026.
var laterScriptCases = []scriptCase{
	{before: "QA-COMPACTION-SUMMARY-PRIORITY" + strings.Repeat(" long", 20<<10), prompt: "go on", failure: tooLong},
	{before: strings.Repeat(" long", 60<<10), prompt: "Compaction retry mutating tool check", failure: tooLong},

	{prompt: "Empty response after write recovery QA check" + marked, calls: []string{"write"}},
	{prompt: "Empty response after write recovery QA check" + marked, followUp: askedAgain, calls: []string{"write"}, reply: "M-1"},
	{prompt: "Empty response after write exhaustion QA check" + marked, followUp: askedAgain, calls: []string{"write"}},
	{prompt: "Failed tool terminal recovery QA check", outputs: outputs{"read": "ENOENT"}, calls: []string{"missing-file"}, reply: "The requested file could not be read*"},
	{prompt: "Failed tool terminal recovery QA check", calls: []string{"missing-file"}, reply: "BUG-TOOL-DID-NOT-FAIL"},
	{prompt: "Provider HTTP 503 after tool QA check", calls: []string{readKickoff}},
	{prompt: "Provider HTTP 429 after tool QA check" + marked, calls: []string{readKickoff}, failure: "rate_limit_exceeded"},
	{prompt: "Mixed reasoning blank fallback QA check", reply: " "},
	{prompt: "Telegram visible partial failure QA check", reply: "TELEGRAM-VISIBLE-PARTIAL-BEFORE-FAILURE", failure: brokeOff},
	{prompt: "Telegram unsent failure QA check", failure: brokeOff},
	{prompt: "Stalled turn recovery QA check", failure: brokeOff},
	{before: "Stalled turn recovery QA check", prompt: "The previous turn stopped making progress", reply: "STALLED-TURN-RECOVERED-OK"},
	{prompt: "Repeated request recovery Gateway QA check", failure: brokeOff},
	{prompt: "Repeated request queued reply Gateway QA check", reply: "GATEWAY_REPEATED_REQUEST_QUEUED_OK"},
	{prompt: "Global tool loop breaker QA check", calls: slices.Repeat([]string{"LOOP_STEADY"}, 21), reply: "GLOBAL-LOOP-BREAKER-NOT-REACHED"},
	{prompt: "Global tool loop breaker QA check", outputs: outputs{"read": "Do not repeat this exact tool action"}, calls: []string{"read"}, reply: "GLOBAL-LOOP-BREAKER-OK"},

	{prompt: "Final-only marker streaming QA check" + marked, reply: "M-1"},
	{prompt: `Telegram prepared delivery QA: {"text": "T", "previewText": "P"}`, reply: "T"},
	{prompt: `qa a2a message-tool mirror check. sessionKey="agent:b:main".` + marked, calls: []string{`"sessionKey":"agent:b:main"`}},
	{prompt: "qa group progress then empty check" + marked, calls: []string{`"final":false`}},
	{prompt: "qa thread reply receipt check. channel id: `r` thread id: `t` divergent final: `F`" + marked, calls: []string{`"threadId":"t"`}, reply: "F"},
	{prompt: "qa msteams thread message-tool final dedupe" + marked, calls: []string{`"message":"M-1"`}, reply: "M-1"},
	{prompt: "Message delivery decision send QA check", calls: []string{"QA-MESSAGE-DELIVERY-OK"}, reply: "NO_REPLY"},
	{prompt: "Message delivery decision suppression QA check", calls: []string{"Delivery: to send"}, reply: "NO_REPLY"},
	{prompt: "qa stranded final recovery check", reply: "QA-STRANDED-85714*"},
	{prompt: "qa stranded final recovery check", followUp: undeliver, calls: []string{"QA-STRANDED-85714"}, reply: "NO_REPLY"},
	{prompt: "qa stranded final retry failure check", followUp: undeliver, reply: "QA-STRANDED-RETRY-FAIL-RAW*"},
	{prompt: "Telegram current session_status QA check", calls: []string{"current"}, reply: "QA-TELEGRAM-CURRENT-SESSION-BAD"},
	{prompt: "Yield rejection QA check", calls: []string{"image_generate", "sessions_yield", "QA-YIELD-REJECTION-ACK"}},

	{prompt: "Telegram long final three chunk QA check", reply: "TELEGRAM-LONG-FINAL-3CHUNK-BEGIN\ntelegram-long-final-segment-001 x*"},
	{prompt: "Telegram long final QA check", reply: "TELEGRAM-LONG-FINAL-BEGIN\n*"},
	{prompt: "WhatsApp long final QA check", reply: "WHATSAPP-LONG-FINAL-BEGIN\nwhatsapp-*"},

	{prompt: worker + "terminal reply QA worker: visible.", reply: "QA-SUBAGENT-TERMINAL-VISIBLE-OK"},
	{prompt: worker + "terminal reply QA worker: empty.", calls: []string{"write"}},
	{prompt: worker + "private completion QA worker: second.", reply: "QA-PARENT-PRIVATE-CHILD2-DONE"},
	{prompt: "Subagent terminal reply QA check: private", calls: []string{`"completionTarget":"parent"`}, reply: "Worker started."},
	{prompt: "Subagent terminal reply QA check: visible", calls: []string{"qa-terminal-visible"}, reply: "Worker started."},
	{prompt: "Subagent recovery worker", reply: "RECOVERED-SUBAGENT-OK"},
	{prompt: "Subagent self yield QA worker", calls: []string{`"waitFor":"message"`}, reply: "NO_REPLY"},
	{prompt: "Subagent self yield QA remote job finished", reply: "QA-SUBAGENT-SELF-YIELD-FOLLOW-UP-OK"},

	{prompt: "Code Mode restart wait QA check", calls: slices.Repeat([]string{"qa_restart_wait"}, 3), reply: "RESTART-CODE-MODE-WAIT-OK"},
	{prompt: "MCP Code Mode API file QA check", outputs: outputs{"exec": codeRan}, calls: []string{"API.read"}, reply: "MCP_CODE_MODE_FILE_OK*"},
	{prompt: "MCP Code Mode QA check", outputs: outputs{"exec": codeRan}, calls: []string{"lookupNote"}, reply: "MCP_CODE_MODE_OK*"},
}
