title: In a channel the bot speaks only when mentioned

scenario:
  id: channel-chat-baseline
  surface: channel
  category: channels
  capabilities: [group-messages, mention-gating]
  risk: high
  coverage:
    primary: [channels.group-messages, channels.mention-gating]
  objective: In a room that requires a mention, the Gateway ignores chatter and answers a mention.
  successCriteria:
    - A message with no mention gets no reply, though the model would have answered it.
    - A mention gets one reply, in the channel and outside any thread.
  docsRefs:
    - docs/channels/groups.md
    - docs/channels/group-messages.md
  codeRefs:
    - src/channels/mention-gating.ts
    - src/auto-reply/reply/mentions.ts
  execution:
    config:
      # The transport's config requires a mention in this room.
      room: {id: mention-only, kind: channel, title: Team room}
      timeoutMs: 90000
  mock:
    rules:
      # The model answers whatever reaches it, so any silence is the Gateway's doing.
      - match: {prompt: '(?s).*repeat this token: (?P<token>[\w-]+)'}
        reply: 'Your token is {{token}}.'

flow:
  steps:
    - name: ignores a message with no mention
      actions:
        - call: injectInboundMessage
          args:
            - conversation: {ref: config.room}
              senderId: bob
              senderName: Bob
              text: 'Anyone there? Repeat this token: not-for-the-bot'
        - call: waitForNoTransportOutbound
          args: [{ref: state}, 500]

    - name: answers a mention in the channel
      actions:
        - set: token
          value: {expr: randomUUID()}
        - call: injectInboundMessage
          args:
            - conversation: {ref: config.room}
              senderId: alice
              senderName: Alice
              text: {expr: '`@openclaw repeat this token: ${token}`'}
          saveAs: asked
        - call: waitForOutboundMessage
          args:
            - ref: state
            - lambda: {params: [message], expr: message.timestamp > asked.timestamp}
            - ref: config.timeoutMs
          saveAs: reply
        - assert:
            expr: reply.text.includes(token)
            message: {expr: '`expected the reply to repeat ${token}, got: ${reply.text}`'}
        - assert:
            expr: reply.conversation.id === config.room.id && !reply.threadId
            message: {expr: '`expected the reply at the top of ${config.room.id}, got it in ${reply.conversation.id}, thread ${reply.threadId}`'}
        - call: waitForNoTransportOutbound
          args: [{ref: state}, 300, {sinceIndex: 1}]
      detailsExpr: reply.text
