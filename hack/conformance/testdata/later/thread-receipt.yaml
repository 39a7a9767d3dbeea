title: A reply in a thread is not posted twice
scenario:
  id: thread-receipt
  surface: later
  codeRefs: [none]
  gatewayConfigPatch: {tools: {alsoAllow: [message]}}
  execution: {retryCount: 0}
flow:
  steps:
    - name: replies once
      actions:
        - set: made
          value:
            expr: >-
              await handleQaAction({env, action: 'thread-create', args: {channelId: 'room', threadName: 'T'}})
        - sendInbound:
            conversation: {id: room, kind: channel}
            senderId: alice
            threadId: {ref: made.threadId}
            text: {expr: '"@openclaw qa thread reply receipt check. channel id: `room`; thread id: `" + made.threadId + "`; exact marker: `RECEIPT-OK`"'}
          saveAs: inbound
        - {call: waitForQaInboundCompletion, args: [{ref: state}, {ref: inbound}, 90000]}
        - set: posts
          value:
            expr: >-
              readTransportTranscript(state, {direction: "outbound"}).filter((m) => !m.deleted).map((m) => m.text)
        - assert: >-
            posts.join() === 'RECEIPT-OK'
        - set: summary
          value:
            expr: >-
              await readSessionTranscriptSummary(env, `agent:qa:qa-channel:channel:${made.target}:thread:${made.threadId}`)
        - assert: >-
            summary.currentSourceToolDeliveries.some((delivery) => delivery.threadId === made.threadId)
