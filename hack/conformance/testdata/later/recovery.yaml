title: The model misbehaves, and the Gateway recovers
scenario:
  id: recovery
  surface: later
  codeRefs: [none]
  execution: {retryCount: 0}
flow:
  steps:
    - name: empty after a write
      actions:
        - {sendInbound: {conversation: {id: alice, kind: dm}, senderId: alice, text: 'Empty response after write recovery QA check. exact marker: `LATE-OK`'}, saveAs: inbound}
        - {call: waitForCompletedQaReply, args: [{ref: state}, {ref: inbound}, 90000], saveAs: reply}
        - assert: >-
            reply.text === 'LATE-OK'
    - name: a rate limit
      actions:
        - {sendInbound: {conversation: {id: alice, kind: dm}, senderId: alice, text: 'Provider HTTP 429 after tool QA check. exact marker: `LIMIT-OK`'}, saveAs: inbound}
        - {call: waitForCompletedQaReply, args: [{ref: state}, {ref: inbound}, 90000], saveAs: reply}
        - set: requests
          value:
            expr: >-
              await fetchJson(`${env.mock.baseUrl}/debug/requests`)
        - assert: >-
            reply.text === 'LIMIT-OK' && requests.filter((r) => r.errorCode === 'rate_limit_exceeded').length === 1
    - name: a blank answer
      actions:
        - {sendInbound: {conversation: {id: alice, kind: dm}, senderId: alice, text: 'Mixed reasoning blank fallback QA check'}, saveAs: inbound}
        - {call: waitForCompletedQaReply, args: [{ref: state}, {ref: inbound}, 90000], saveAs: reply}
        - assert: >-
            reply.text.includes('MODEL-FALLBACK-VISIBLE-OK')
