title: failed-subagent
# The reply is right, and the subagent that the turn began then fails
scenario:
  id: failed-subagent
  surface: dm
  mock:
    rules:
      - match: {task: question}
        calls: [{tool: sessions_spawn, args: {task: Count the lobsters.}}]
        reply: [{when: {followUp: '.'}, text: NO_REPLY}, RIGHT]
      - {match: {task: count the lobsters}, reply: {error: boom, status: 400}}
flow:
  steps:
    - name: check
      actions:
        - sendInbound: {conversation: {id: alice, kind: direct}, senderId: alice, text: question}
        - waitForOutbound: {textIncludes: RIGHT, timeoutMs: 90000}
