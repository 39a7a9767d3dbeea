title: The members of transport, state and env
scenario:
  id: members
  surface: later
  codeRefs: [none]
  execution: {retryCount: 0}
flow:
  steps:
    - name: tells when a message is finished
      actions:
        - {sendInbound: {conversation: {id: alice, kind: dm}, senderId: alice, text: 'Reply exactly: ONE'}, saveAs: inbound}
        - set: cursor
          value:
            expr: >-
              state.getSnapshot().cursor
        - {call: transport.waitForCompletedReply, args: [{inbound: {ref: inbound}, gateway: {ref: env.gateway}, timeoutMs: 90000}], saveAs: reply}
        - assert: >-
            reply.text === 'ONE' && state.hasCompletedInboundEvent('default', cursor) && state.getAcknowledgedPollCursor('default') === cursor
        - assert: >-
            (await state.poll({})).completedEventCursors.includes(cursor)
        - resetTransport: true
        - assert: >-
            !state.hasCompletedInboundEvent('default', cursor)
    - name: reads the session
      actions:
        - set: route
          value:
            expr: >-
              resolveAgentRoute({cfg: env.cfg, channel: 'qa-channel', accountId: 'default', peer: {kind: 'direct', id: env.transport.buildAgentDelivery({target: 'dm:alice'}).replyTo}})
        - set: text
          value:
            expr: >-
              await waitForAgentHistory(env, route.sessionKey, (history) => history.messages.map(extractGatewayMessageText).find((text) => text === 'ONE'))
        - set: stored
          value:
            expr: >-
              await readQaSessionTranscriptEvents(env, route.sessionKey, {afterEventCursor: 1})
        - assert: >-
            stored.sessionId.length > 0 && stored.selectedEvents.length === stored.events.length - 1 && env.runtimeId === 'openclaw'
    - name: holds a turn
      actions:
        - set: requests
          value:
            expr: >-
              await fetchJson(`${env.mock.baseUrl}/debug/requests`)
        - set: hold
          value:
            expr: >-
              env.mock.holdNextContinuation(requests.at(-1).sessionId, signal)
        - {sendInbound: {conversation: {id: alice, kind: dm}, senderId: alice, text: 'Read QA_KICKOFF_TASK.md'}, saveAs: inbound}
        - set: held
          value:
            expr: >-
              await hold.reached
        - set: posts
          value:
            expr: >-
              readTransportTranscript(state, {direction: "outbound"}).filter((m) => !m.deleted).map((m) => m.text)
        - assert: >-
            held.toolOutputCallId.startsWith('call_mock_read') && posts.length === 0
        - set: released
          value:
            expr: >-
              hold.release()
        - {call: waitForCompletedQaReply, args: [{ref: state}, {ref: inbound}, 90000], saveAs: reply}
        - assert: >-
            reply.text.includes('QA mission')
    - name: uses that catalog's models
      actions:
        - assert: >-
            env.primaryModel === 'mock-openai/gpt-5.6-luna' && requests.at(-1).model === 'gpt-5.6-luna'
    - name: keeps conversations of one id apart by their kind
      actions:
        - forEach:
            items: [direct, channel, group]
            item: kind
            actions:
              - sendInbound: {conversation: {id: same, kind: {ref: kind}}, senderId: alice, text: {expr: '`@openclaw reply exactly: IN-${kind}`'}}
              - waitForOutbound: {conversation: {id: same, kind: {ref: kind}}, textIncludes: {expr: '`IN-${kind}`'}}
