title: Scripted calls become programs
scenario:
  id: code-mode
  surface: later
  codeRefs: [none]
  gatewayConfigPatch: {tools: {codeMode: {enabled: true}}}
  execution: {retryCount: 0}
flow:
  steps:
    - name: a read that works
      actions:
        - {sendInbound: {conversation: {id: alice, kind: dm}, senderId: alice, text: 'Read QA_KICKOFF_TASK.md'}, saveAs: inbound}
        - {call: waitForCompletedQaReply, args: [{ref: state}, {ref: inbound}, 90000], saveAs: reply}
        - set: requests
          value:
            expr: >-
              await fetchJson(`${env.mock.baseUrl}/debug/requests`)
        - assert: >-
            reply.text.includes('QA mission') && requests[0].plannedToolName === 'read' && requests[0].plannedWireToolName === 'exec'
    - name: a read that fails
      actions:
        - resetTransport: true
        - {sendInbound: {conversation: {id: room, kind: group}, senderId: alice, text: '@openclaw Failed tool terminal recovery QA check. exact marker: `HONEST-OK`'}, saveAs: inbound}
        - {call: waitForCompletedQaReply, args: [{ref: state}, {ref: inbound}, 90000], saveAs: reply}
        - assert: >-
            reply.text === 'The requested file could not be read: ENOENT. HONEST-OK' && state.getSnapshot().events.some((event) => event.kind === 'message-deleted')
        - set: summary
          value:
            expr: >-
              await readSessionTranscriptSummary(env, 'agent:qa:qa-channel:group:group:room', {includeCodeModeControl: true})
        - assert: >-
            summary.completedToolCallCounts.exec === 1 && !summary.successfulToolCallCounts.exec
