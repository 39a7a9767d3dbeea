title: Answers that only the message tool can post
scenario:
  id: only-the-message-tool
  surface: later
  codeRefs: [none]
  gatewayConfigPatch: {messages: {visibleReplies: message_tool, groupChat: {visibleReplies: message_tool}}}
  execution: {retryCount: 0}
flow:
  steps:
    - name: progress
      actions:
        - {sendInbound: {conversation: {id: room, kind: group}, senderId: alice, text: '@openclaw qa group progress then empty check. exact marker: `PROGRESS-OK`'}, saveAs: inbound}
        - waitForOutbound: {textIncludes: PROGRESS-OK, timeoutMs: 60000}
        - {call: waitForQaInboundCompletion, args: [{ref: state}, {ref: inbound}, 90000]}
    - name: stranded
      actions:
        - {sendInbound: {conversation: {id: alice, kind: dm}, senderId: alice, text: 'qa stranded final recovery check'}, saveAs: inbound}
        - waitForOutbound: {textIncludes: QA-STRANDED-85714, timeoutMs: 60000}
