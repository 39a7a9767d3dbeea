title: any-reply
# Any reply will do
scenario:
  id: any-reply
  surface: dm
  mock:
    rules:
      - {match: {prompt: question}, reply: RIGHT}
flow:
  steps:
    - name: check
      actions:
        - sendInbound: {conversation: {id: alice, kind: direct}, senderId: alice, text: question}
        - waitForOutbound: {timeoutMs: 90000}
