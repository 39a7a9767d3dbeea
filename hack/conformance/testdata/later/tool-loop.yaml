title: A loop of equal calls is broken
scenario:
  id: tool-loop
  surface: later
  codeRefs: [none]
  gatewayConfigPatch: {tools: {loopDetection: {enabled: true}}}
  execution: {retryCount: 0}
flow:
  steps:
    - name: stops
      actions:
        - set: written
          value:
            expr: >-
              await fs.writeFile(path.join(env.gateway.workspaceDir, 'LOOP_STEADY.txt'), 'same', {flag: 'wx'})
        - {sendInbound: {conversation: {id: alice, kind: dm}, senderId: alice, text: 'Global tool loop breaker QA check'}, saveAs: inbound}
        - {call: waitForCompletedQaReply, args: [{ref: state}, {ref: inbound}, 90000], saveAs: reply}
        - assert: >-
            reply.text === 'GLOBAL-LOOP-BREAKER-OK'
