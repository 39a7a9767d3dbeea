title: A direct message gets one answer

scenario:
  id: dm-chat-baseline
  surface: dm
  category: channels
  capabilities: [direct-messages]
  risk: high
  coverage:
    primary: [channels.dm]
  objective: A direct message reaches the model, and its answer comes back to the same chat.
  successCriteria:
    - The reply carries a token that was made for this run.
    - The reply is in the same DM, and there is only one.
  docsRefs:
    - docs/concepts/messages.md
    - docs/channels/channel-routing.md
  codeRefs:
    - src/auto-reply/reply/dispatch-from-config.ts
    - src/routing/resolve-route.ts
  execution:
    config:
      timeoutMs: 90000
  mock:
    rules:
      - match: {prompt: 'repeat this token: (?P<token>[\w-]+)'}
        reply: 'Your token is {{token}}.'

flow:
  steps:
    - name: answers in the same DM
      actions:
        - set: token
          value: {expr: randomUUID()}
        - call: injectInboundMessage
          args:
            - conversation: {id: alice, kind: direct}
              senderId: alice
              senderName: Alice
              text: {expr: '`Repeat this token: ${token}`'}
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
            expr: reply.conversation.id === 'alice' && reply.conversation.kind === 'direct'
            message: {expr: '`expected the reply in the DM with alice, got it in ${JSON.stringify(reply.conversation)}`'}
      detailsExpr: reply.text

    - name: answers only once
      actions:
        - call: waitForNoTransportOutbound
          args: [{ref: state}, 300, {sinceIndex: 1}]
