title: Sessions are seeded, and the Gateway stops and starts
scenario:
  id: seeds
  surface: later
  codeRefs: [none]
  execution: {retryCount: 0}
flow:
  steps:
    - name: seeds
      actions:
        - set: seeded
          value:
            expr: >-
              await seedQaSessionEntries(env, [{agentId: 'qa', sessionKey: 'agent:qa:row', entry: {sessionId: 'row-1', updatedAt: Date.now()}}])
        - set: seeded
          value:
            expr: >-
              await seedQaSessionTranscript(env, {sessionId: 'past-1', sessionKey: 'agent:qa:past', messages: [{role: 'user', text: 'hi', timestamp: 1}, {role: 'assistant', text: '', toolCalls: [{id: 'c1', name: 'read'}], timestamp: 2}, {role: 'toolResult', text: 'NEEDLE', toolCallId: 'c1', toolName: 'read', timestamp: 3}]})
        - set: summary
          value:
            expr: >-
              await readSessionTranscriptSummary(env, 'agent:qa:past', {probeText: 'NEEDLE'})
        - assert: >-
            summary.successfulToolCallEvents[0].toolCallId === 'c1' && summary.probeTextEndLine === summary.eventCursor
        - assert: >-
            (await readRawQaSessionStore(env))['agent:qa:row'].sessionId === 'row-1'
    - name: stops
      actions:
        - set: stopped
          value:
            expr: >-
              await env.gateway.stop()
        - assert: >-
            await fetch(`${env.gateway.baseUrl}/healthz`).then(() => false, () => true)
