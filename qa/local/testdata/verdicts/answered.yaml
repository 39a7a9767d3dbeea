title: answered
# Nothing is wrong, also after a scenario whose model was down
scenario:
  id: answered
  surface: dm
  mock:
    rules:
      - {match: {prompt: question}, reply: RIGHT}
flow:
  steps:
    - name: check
      actions:
        - sendInbound: {conversation: {id: alice, kind: direct}, senderId: alice, text: question}
        - waitForOutbound: {textIncludes: RIGHT, timeoutMs: 90000}
