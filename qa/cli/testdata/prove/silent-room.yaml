title: silent-room
# The model chooses silence
scenario:
  id: silent-room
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
        - waitForNoOutbound: {quietMs: 100}
