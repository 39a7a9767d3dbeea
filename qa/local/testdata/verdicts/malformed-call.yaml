title: malformed-call
# The argument is called command
scenario:
  id: malformed-call
  surface: dm
  mock:
    rules:
      - {match: {prompt: question}, calls: [{tool: exec, args: {script: echo RIGHT}}], reply: '{{toolOutput}}'}
flow:
  steps:
    - name: check
      actions:
        - sendInbound: {conversation: {id: alice, kind: direct}, senderId: alice, text: question}
        - waitForOutbound: {timeoutMs: 90000}
          saveAs: reply
        - assert: reply.text === 'RIGHT'
