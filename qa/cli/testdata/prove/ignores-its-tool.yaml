title: ignores-its-tool
# The reply is the same whatever the tool returns
scenario:
  id: ignores-its-tool
  surface: dm
  mock:
    rules:
      - {match: {prompt: question}, calls: [{tool: read, args: {path: IDENTITY.md}}], reply: RIGHT}
flow:
  steps:
    - name: check
      actions:
        - sendInbound: {conversation: {id: alice, kind: direct}, senderId: alice, text: question}
        - waitForOutbound: {textIncludes: RIGHT, timeoutMs: 90000}
