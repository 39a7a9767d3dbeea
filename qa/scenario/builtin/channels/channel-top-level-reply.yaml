title: A message at the top of a room is answered there

scenario:
  id: channel-top-level-reply
  surface: channel
  category: channels
  capabilities: [channel-contract, group-messages]
  risk: high
  coverage:
    primary: [channels.reply-shape]
  objective: With threaded replies turned off, an answer is one message at the top of the room.
  successCriteria:
    - The reply is in the room and in no thread.
    - Once the turn is over, it is the only message of the bot that stands.
  docsRefs:
    - docs/channels/channel-routing.md
  codeRefs:
    - src/auto-reply/reply/reply-threading.ts
  # The files of the channel-contract pack share a Gateway as long as this patch and the policy are the same in each.
  gatewayConfigPatch:
    commands: {text: false}
  execution:
    transportPolicy: {requireGroupMention: true, senderAllowlist: [driver], topLevelReplies: true}
    config:
      requiredCapabilities: [rooms]
      room: {id: qa-room, kind: channel}
      timeoutMs: 90000

flow:
  steps:
    - name: answers with one message outside any thread
      actions:
        - set: marker
          value: {expr: '`QA-${randomUUID()}`'}
        - call: injectInboundMessage
          args:
            - conversation: {ref: config.room}
              senderId: driver
              text: {expr: '`@openclaw Reply with only this exact marker: ${marker}`'}
          saveAs: asked
        - call: waitForOutboundMessage
          args:
            - ref: state
            - lambda: {params: [message], expr: message.timestamp > asked.timestamp}
            - ref: config.timeoutMs
          saveAs: reply
        - assert:
            expr: reply.text.includes(marker)
            message: {expr: '`expected the reply to repeat ${marker}, got: ${reply.text}`'}
        - assert:
            expr: reply.conversation.id === config.room.id && !reply.threadId
            message: {expr: '`expected the reply at the top of ${config.room.id}, got it in ${reply.conversation.id}, thread ${reply.threadId}`'}
        - call: waitForNoTransportOutbound
          args: [{ref: state}, 1000, {sinceIndex: {expr: 'readTransportTranscript(state, {direction: "outbound"}).length'}}]
        - set: replies
          value: {expr: 'readTransportTranscript(state, {direction: "outbound"}).filter((message) => !message.deleted)'}
        - assert:
            expr: replies.length === 1
            message: {expr: '`expected one reply, got: ${recentOutboundSummary(state)}`'}
      detailsExpr: reply.text
