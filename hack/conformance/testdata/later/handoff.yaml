title: A parent's reply is tied to its child's result
scenario:
  id: handoff
  surface: later
  codeRefs: [none]
  execution: {retryCount: 0}
flow:
  steps:
    - name: the reply to that child, and to no other
      actions:
        - set: parent
          value: agent:qa:handoff
        - call: startAgentRun
          args: [{ref: env}, {sessionKey: {ref: parent}, taskTracking: false, message: Subagent handoff.}]
        - set: child
          value:
            expr: >-
              await waitForCondition(async () => JSON.stringify(await readSessionToolActivity(env, parent, {allowEmpty: true})).match(/agent:qa:subagent:[\w-]+/)?.[0], 60000)
        - set: reply
          value:
            expr: >-
              await waitForAgentHistory(env, parent, (history) => readSubagentHandoffReply(env, parent, child, 'SIDECAR-OK', history.messages), 60000)
        - assert: reply.includes(child)
        - assert: (await readSubagentHandoffReply(env, parent, 'agent:qa:subagent:other')) === undefined
        - assert: (await readSubagentHandoffReply(env, parent, child, 'ANOTHER-RESULT')) === undefined
        - assert: (await readSubagentHandoffReply(env, parent, child, 'SIDECAR-OK', [])) === undefined
