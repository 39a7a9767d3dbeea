title: A sender who is not on the allowlist is ignored

scenario:
  id: channel-allowlist-block
  surface: channel
  category: channels
  capabilities: [channel-contract, access-control]
  risk: high
  coverage:
    primary: [channels.allowlist]
  objective: The channel's plugin answers only the senders on its allowlist.
  successCriteria:
    - A stranger's request gets no reply, in a room or as a direct message.
    - The same request from the allowed sender gets one.
  docsRefs:
    - docs/channels/groups.md
    - docs/channels/pairing.md
  codeRefs:
    - src/channels/allow-from.ts
  # The files of the channel-contract pack share a Gateway as long as this patch and the policy are the same in each.
  gatewayConfigPatch:
    commands: {text: false}
  execution:
    transportPolicy: {requireGroupMention: true, senderAllowlist: [driver], topLevelReplies: true}
    config:
      requiredCapabilities: [second-sender]
      chats:
        - {needs: rooms, conversation: &room {id: qa-room, kind: channel}, strangers: *room, mention: '@openclaw '}
        - {needs: direct-messages, conversation: {id: driver, kind: direct}, strangers: {id: observer, kind: direct}, mention: ''}
      timeoutMs: 90000

flow:
  steps:
    - name: ignores a stranger and answers the allowed sender
      actions:
        - forEach:
            items: {expr: 'config.chats.filter((chat) => !transport.lacks[chat.needs])'}
            item: chat
            actions:
              - call: resetTransport
              - call: injectInboundMessage
                args:
                  - conversation: {ref: chat.strangers}
                    senderId: observer
                    text: {expr: '`${chat.mention}Reply with only this exact marker: QA-STRANGER`'}
              - call: waitForNoTransportOutbound
                args: [{ref: state}, 2000]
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
              - call: waitForNoTransportOutbound
                args: [{ref: state}, 300, {sinceIndex: {expr: 'readTransportTranscript(state, {direction: "outbound"}).length'}}]
              - set: replies
                value: {expr: 'readTransportTranscript(state, {direction: "outbound"}).filter((message) => !message.deleted)'}
              - assert:
                  expr: replies.length === 1
                  message: {expr: '`expected a reply to the allowed sender alone, got: ${recentOutboundSummary(state)}`'}
      detailsExpr: reply.text
