title: rule-misses-instructions
# The rule is right, and the Gateway has no such skill
scenario:
  id: rule-misses-instructions
  surface: dm
  mock:
    rules:
      - {match: {prompt: question, instructions: refund-policy}, reply: RIGHT}
flow:
  steps:
    - name: check
      actions:
        - sendInbound: {conversation: {id: alice, kind: direct}, senderId: alice, text: question}
        - waitForOutbound: {timeoutMs: 90000}
          saveAs: reply
        - assert: reply.text === 'RIGHT'
