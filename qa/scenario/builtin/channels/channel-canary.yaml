title: The bot answers on the channel

scenario:
  id: channel-canary
  surface: channel
  category: channels
  capabilities: [channel-contract]
  risk: high
  coverage:
    primary: [channels.canary]
  objective: A message goes in through the channel, and the answer comes back the same way.
  successCriteria:
    - A mention in a room and a direct message, where the lane has them, each get one reply with their own marker.
  docsRefs:
    - docs/channels/index.md
  codeRefs:
    - src/gateway/server-channels.ts
  # The files of the channel-contract pack share a Gateway as long as this patch and the policy are the same in each.
  gatewayConfigPatch:
    commands: {text: false}
  execution:
    transportPolicy: {requireGroupMention: true, senderAllowlist: [driver], topLevelReplies: true}
    config:
      chats:
        - {needs: rooms, conversation: {id: qa-room, kind: channel}, mention: '@openclaw '}
        - {needs: direct-messages, conversation: {id: driver, kind: direct}, mention: ''}
      timeoutMs: 90000

flow:
  steps:
    - name: answers once in each kind of chat
      actions:
        - forEach:
            items: {expr: 'config.chats.filter((chat) => !transport.lacks[chat.needs])'}
            item: chat
            actions:
              - call: resetTransport
              - set: marker
                value: {expr: '`QA-${randomUUID()}`'}
              - call: injectInboundMessage
                args:
                  - conversation: {ref: chat.conversation}
                    senderId: driver
                    text: {expr: '`${chat.mention}Reply with only this exact marker: ${marker}`'}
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
                  expr: reply.conversation.id === chat.conversation.id
                  message: {expr: '`expected the reply in ${chat.conversation.id}, got it in ${reply.conversation.id}`'}
              - call: waitForNoTransportOutbound
                args: [{ref: state}, 300, {sinceIndex: {expr: 'readTransportTranscript(state, {direction: "outbound"}).length'}}]
              - set: replies
                value: {expr: 'readTransportTranscript(state, {direction: "outbound"}).filter((message) => !message.deleted)'}
              - assert:
                  expr: replies.length === 1
                  message: {expr: '`expected one reply, got: ${recentOutboundSummary(state)}`'}
      detailsExpr: reply.text
