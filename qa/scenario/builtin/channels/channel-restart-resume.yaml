title: The channel resumes after a restart and replays nothing

scenario:
  id: channel-restart-resume
  surface: channel
  category: channels
  capabilities: [channel-contract, restart]
  risk: high
  coverage:
    primary: [channels.restart-resume]
  objective: A restarted Gateway reconnects to the channel and carries on where it stopped.
  successCriteria:
    - The message from before the restart is not answered again.
    - A new message is answered, in the session from before.
  docsRefs:
    - docs/gateway/restart-recovery.md
  codeRefs:
    - src/gateway/server-channels.ts
  execution:
    suiteIsolation: isolated
    isolationReason: it restarts the Gateway
    transportPolicy: {requireGroupMention: true, senderAllowlist: [driver], topLevelReplies: true}
    config:
      chats:
        - {needs: rooms, conversation: {id: qa-room, kind: channel}, mention: '@openclaw '}
        - {needs: direct-messages, conversation: {id: driver, kind: direct}, mention: ''}
      timeoutMs: 90000

flow:
  steps:
    - name: answers before the restart
      actions:
        - set: chat
          value: {expr: 'config.chats.find((chat) => !transport.lacks[chat.needs])'}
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
      detailsExpr: reply.text

    - name: restarts and replays nothing
      actions:
        - set: before
          value: {expr: '({pid: env.gateway.pid, said: readTransportTranscript(state, {direction: "outbound"}).length})'}
        - call: env.gateway.restart
        - assert:
            expr: env.gateway.pid !== before.pid
            message: {expr: '`expected a new Gateway process, but it is still ${before.pid}`'}
        - call: waitForNoTransportOutbound
          args: [{ref: state}, 3000, {sinceIndex: {ref: before.said}}]

    - name: answers a new message in the old session
      actions:
        - set: marker
          value: {expr: '`QA-${randomUUID()}`'}
        - call: injectInboundMessage
          args:
            - conversation: {ref: chat.conversation}
              senderId: driver
              text: {expr: '`${chat.mention}Once more. Reply with only this exact marker: ${marker}`'}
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
            expr: replies.length === 2
            message: {expr: '`expected one reply to each of two messages, got: ${recentOutboundSummary(state)}`'}
        - set: sessions
          value:
            expr: >-
              await Promise.all(Object.keys(await readRawQaSessionStore(env)).map(
              (key) => readSessionTranscriptSummary(env, key, {allowEmpty: true})))
        - set: session
          value: {expr: 'sessions.find((session) => session.finalText.includes(marker))'}
        - assert:
            expr: session?.userMessagesSinceReset === 2
            message: {expr: '`expected the session to hold both messages once, but it has ${session?.userMessagesSinceReset ?? 0}`'}
      detailsExpr: reply.text
