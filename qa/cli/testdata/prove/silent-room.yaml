title: silent-room
# The model chooses silence
scenario:
  id: silent-room
  surface: dm
  mock:
    rules:
      - {match: {prompt: question}, reply: NO_REPLY}
flow:
  steps:
    - name: check
      actions:
        - sendInbound: {conversation: {id: room, kind: group}, senderId: alice, text: question}
        - waitForNoOutbound: {quietMs: 100}
