title: resets-too-soon
# The reset clears any reply before the check
scenario:
  id: resets-too-soon
  surface: dm
  gatewayConfigPatch: {agents: {defaults: {silentReply: {group: allow}}}}
  mock:
    rules:
      - {match: {prompt: question}, reply: NO_REPLY}
flow:
  steps:
    - name: check
      actions:
        - sendInbound: {conversation: {id: room, kind: group}, senderId: alice, text: question}
        - resetTransport: true
        - waitForNoOutbound: {quietMs: 100}
