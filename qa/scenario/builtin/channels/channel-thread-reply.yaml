title: A message in a thread is answered in that thread

scenario:
  id: channel-thread-reply
  surface: channel
  category: channels
  capabilities: [channel-contract, threads]
  risk: high
  coverage:
    primary: [channels.threads]
  objective: The Gateway keeps the threads of a room apart from each other and from the room.
  successCriteria:
    - Each of two threads gets its own reply.
    - A later message at the top of the room is not answered in either.
  docsRefs:
    - docs/channels/channel-routing.md
  codeRefs:
    - src/routing/resolve-route.ts
  # The files of the channel-contract pack share a Gateway as long as this patch and the policy are the same in each.
  gatewayConfigPatch:
    commands: {text: false}
  execution:
    transportPolicy: {requireGroupMention: true, senderAllowlist: [driver], topLevelReplies: true}
    config:
      requiredCapabilities: [rooms, threads]
      room: {id: qa-room, kind: channel}
      timeoutMs: 90000

flow:
  steps:
    - name: answers each thread inside it
      actions:
        - forEach:
            items: [First topic, Second topic]
            item: title
            actions:
              - call: state.createThread
                args: [{conversationId: {ref: config.room.id}, title: {ref: title}}]
                saveAs: thread
              - set: marker
                value: {expr: '`QA-${randomUUID()}`'}
              - call: injectInboundMessage
                args:
                  - conversation: {ref: config.room}
                    threadId: {ref: thread.id}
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
                  expr: reply.conversation.id === config.room.id && reply.threadId === thread.id
                  message: {expr: '`expected the reply in thread ${thread.id}, got it in ${reply.conversation.id}, thread ${reply.threadId}`'}
      detailsExpr: reply.text

    - name: answers the room outside them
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
          args: [{ref: state}, 300, {sinceIndex: {expr: 'readTransportTranscript(state, {direction: "outbound"}).length'}}]
        - set: replies
          value: {expr: 'readTransportTranscript(state, {direction: "outbound"}).filter((message) => !message.deleted)'}
        - assert:
            expr: replies.length === 3
            message: {expr: '`expected one reply to each of three messages, got: ${recentOutboundSummary(state)}`'}
      detailsExpr: reply.text
