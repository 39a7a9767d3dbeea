# Requests that the Gateway makes on its own account.
rules:
  - name: compaction-summary
    match: {instructions: '^You are a context summarization assistant'}
    reply: |-
      ## Decisions
      None were recorded.

      ## Open TODOs
      Finish the current request.

      ## Constraints/Rules
      Do not repeat completed tool calls.

      ## Pending user asks
      The latest request.

      ## Exact identifiers
      None.

  - name: heartbeat-file
    match: {prompt: '(?m)^(\[.*\] )?Read HEARTBEAT\.md if it exists'}
    reply: HEARTBEAT_OK

  - name: heartbeat-monitor
    match: {prompt: '(?m)^(\[.*\] )?Follow the heartbeat monitor scratch context'}
    reply: NO_REPLY
