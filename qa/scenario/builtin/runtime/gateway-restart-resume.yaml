title: A conversation survives a restart

scenario:
  id: gateway-restart-resume
  surface: runtime
  category: runtime
  capabilities: [restart, sessions]
  risk: high
  coverage:
    primary: [runtime.restart-recovery]
  objective: A restarted Gateway reconnects, answers what it missed, and still has the session.
  successCriteria:
    - A new Gateway process connects to the channel.
    - A question sent while the Gateway was down is answered once, from the history of before.
  docsRefs:
    - docs/gateway/restart-recovery.md
    - docs/concepts/session.md
  codeRefs:
    - src/gateway/server-channels.ts
    - src/config/sessions/session-accessor.sqlite-entry.ts
  execution:
    suiteIsolation: isolated
    isolationReason: it restarts the Gateway
    config:
      chat: {id: alice, kind: direct}
      timeoutMs: 90000
  mock:
    rules:
      - match: {prompt: 'my ticket is'}
        reply: Noted.
      - match: {prompt: 'what is my ticket', history: 'my ticket is (?P<ticket>[\w-]+)'}
        reply: 'Your ticket is {{ticket}}.'
      - match: {prompt: 'what is my ticket'}
        reply: You have not told me.

flow:
  steps:
    - name: answers before the restart
      actions:
        - set: token
          value: {expr: randomUUID()}
        - call: injectInboundMessage
          args:
            - conversation: {ref: config.chat}
              senderId: alice
              text: {expr: '`My ticket is ${token}`'}
          saveAs: asked
        - &awaitReply
          call: waitForOutboundMessage
          args:
            - ref: state
            - lambda: {params: [message], expr: message.timestamp > asked.timestamp}
            - ref: config.timeoutMs
          saveAs: reply
        - call: waitForNoTransportOutbound
          args: [{ref: state}, 100, {sinceIndex: 1}]

    - name: restarts and reconnects
      actions:
        - set: oldPid
          value: {ref: env.gateway.pid}
        - call: env.gateway.restartAfterStateMutation
          args:
            - lambda:
                async: true
                expr: 'vars.asked = await injectInboundMessage({conversation: config.chat, senderId: "alice", text: "What is my ticket?"})'
        - call: waitForTransportReady
          args: [{ref: env}, {ref: config.timeoutMs}]
        - assert:
            expr: env.gateway.pid !== oldPid
            message: {expr: '`expected a new Gateway process, but it is still ${oldPid}`'}

    - name: answers the missed question from the old session
      actions:
        - *awaitReply
        - assert:
            expr: reply.text.includes(token)
            message: {expr: '`expected the ticket ${token} from before the restart, got: ${reply.text}`'}
        - call: waitForNoTransportOutbound
          args: [{ref: state}, 300, {sinceIndex: 2}]
      detailsExpr: reply.text
