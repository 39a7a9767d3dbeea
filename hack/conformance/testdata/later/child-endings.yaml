title: A subagent's last words reach the chat
scenario:
  id: child-endings
  surface: later
  codeRefs: [none]
  gatewayConfigPatch: {tools: {alsoAllow: [message]}}
  execution: {retryCount: 0}
flow:
  steps:
    - name: visible
      actions:
        - {sendInbound: {conversation: {id: alice, kind: dm}, senderId: alice, text: 'Subagent terminal reply QA check: visible.'}, saveAs: inbound}
        - waitForOutbound: {textIncludes: QA-SUBAGENT-TERMINAL-VISIBLE-OK, timeoutMs: 60000}
        - set: posts
          value:
            expr: >-
              readTransportTranscript(state, {direction: "outbound"}).filter((m) => !m.deleted).map((m) => m.text)
        - assert: >-
            posts[0] === 'Worker started.'
    - name: silent
      actions:
        - {sendInbound: {conversation: {id: alice, kind: dm}, senderId: alice, text: 'Subagent terminal reply QA check: silent.'}, saveAs: inbound}
        - waitForOutbound: {textIncludes: QA-SUBAGENT-TERMINAL-SILENT-REPRESENTED, timeoutMs: 60000}
    - name: fallback
      actions:
        - {sendInbound: {conversation: {id: alice, kind: dm}, senderId: alice, text: 'Subagent terminal reply QA check: fallback.'}, saveAs: inbound}
        - waitForOutbound: {textIncludes: QA-SUBAGENT-TERMINAL-FALLBACK-OK, timeoutMs: 60000}
        - set: posts
          value:
            expr: >-
              readTransportTranscript(state, {direction: "outbound"}).filter((m) => !m.deleted).map((m) => m.text)
        - assert: >-
            !posts.join().includes('MUST-NOT-LEAK')
    - name: forked
      actions:
        - set: run
          value:
            expr: >-
              await startAgentRun(env, {sessionKey: 'agent:qa:fork', taskTracking: false, message: 'Forked subagent context QA check. The code is FORKED-CONTEXT-ALPHA.'})
        - waitForOutbound: {textIncludes: 'FORKED-CONTEXT-CHILD: FORKED-CONTEXT-ALPHA', timeoutMs: 60000}
