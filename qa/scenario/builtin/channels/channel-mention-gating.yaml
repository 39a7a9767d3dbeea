title: In a room the bot waits for a mention

scenario:
  id: channel-mention-gating
  surface: channel
  category: channels
  capabilities: [channel-contract, mention-gating]
  risk: high
  coverage:
    primary: [channels.mention-gating]
  objective: The channel's plugin drops a room message that does not mention the bot.
  successCriteria:
    - A request with no mention gets no reply.
    - The same request from the same sender, with a mention, gets one.
  docsRefs:
    - docs/channels/groups.md
  codeRefs:
    - src/channels/mention-gating.ts
  # The files of the channel-contract pack share a Gateway as long as this patch and the policy are the same in each.
  gatewayConfigPatch:
    commands: {text: false}
  execution:
    transportPolicy: {requireGroupMention: true, senderAllowlist: [driver], topLevelReplies: true}
    config:
      requiredCapabilities: [rooms, mentions]
      room: {id: qa-room, kind: channel}
      timeoutMs: 90000

flow:
  steps:
    - name: ignores a message with no mention
      actions:
        - call: injectInboundMessage
          args:
            - conversation: {ref: config.room}
              senderId: driver
              text: 'Reply with only this exact marker: QA-UNMENTIONED'
        - call: waitForNoTransportOutbound
          args: [{ref: state}, 2000]

    - name: answers a mention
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
            expr: reply.conversation.id === config.room.id
            message: {expr: '`expected the reply in ${config.room.id}, got it in ${reply.conversation.id}`'}
        - call: waitForNoTransportOutbound
          args: [{ref: state}, 300, {sinceIndex: {expr: 'readTransportTranscript(state, {direction: "outbound"}).length'}}]
        - set: replies
          value: {expr: 'readTransportTranscript(state, {direction: "outbound"}).filter((message) => !message.deleted)'}
        - assert:
            expr: replies.length === 1
            message: {expr: '`expected a reply to the mention alone, got: ${recentOutboundSummary(state)}`'}
      detailsExpr: reply.text
