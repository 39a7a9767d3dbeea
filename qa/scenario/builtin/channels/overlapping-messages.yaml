title: A message that comes during a turn is answered too

scenario:
  id: overlapping-messages
  surface: dm
  category: channels
  capabilities: [direct-messages, queue]
  risk: high
  coverage:
    primary: [channels.queue]
  objective: A second message that arrives while the model works on the first is neither lost nor met with an error.
  successCriteria:
    - The second message is sent while the first one's request is open.
    - It is answered once, and the first at most once.
  docsRefs: [docs/concepts/queue.md]
  codeRefs: [src/auto-reply/reply/queue.ts]
  execution:
    channel: qa-channel
    config:
      chat: {id: alice, kind: direct}
  mock:
    rules:
      - match: {prompt: 'second question is (?P<token>\w+)'}
        reply: 'Second answer: {{token}}'
      - match: {prompt: first question}
        reply: {text: First answer., delayMs: 2500}

flow:
  steps:
    - name: answers the second message
      actions:
        - set: token
          value: {expr: "newMarker('Q')"}
        - sendInbound: {conversation: {ref: config.chat}, senderId: alice, text: Here is my first question.}
        - call: waitForCondition
          args: [{lambda: {async: true, expr: 'await fetchJson(`${env.mock.baseUrl}/debug/inflight-requests`)'}}, 90000]
        - sendInbound: {conversation: {ref: config.chat}, senderId: alice, text: {expr: '`My second question is ${token}`'}, overlap: true}
        - waitForOutbound: {conversation: {ref: config.chat}, textIncludes: Second answer, timeoutMs: 45000}
          saveAs: reply
        - assert:
            expr: reply.text.includes(token)
            message: {expr: '`expected the answer to repeat ${token}, got: ${reply.text}`'}
      detailsExpr: formatTransportTranscript(state)

    # A Gateway that steers the running turn may fold the first answer into the second.
    - name: answers neither twice
      actions:
        - call: waitForNoTransportOutbound
          args: [{ref: state}, 300, {sinceIndex: {expr: 'readTransportTranscript(state, {direction: "outbound"}).length'}}]
        - set: texts
          value: {expr: 'readTransportTranscript(state, {direction: "outbound"}).filter((message) => !message.deleted).map((message) => message.text)'}
        - assert:
            expr: "['First answer', 'Second answer'].every((words) => texts.join().split(words).length <= 2)"
            message: {expr: '`expected each answer at most once, got: ${texts.join(" | ")}`'}
