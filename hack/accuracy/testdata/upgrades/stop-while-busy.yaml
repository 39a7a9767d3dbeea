title: A message reaches the Gateway while a slow turn runs

scenario:
  id: stop-while-busy
  surface: dm
  mock:
    rules:
      - match: {prompt: slow question}
        reply: {text: TOO-LATE, delayMs: 25000}

flow:
  steps:
    - name: stops the turn
      actions:
        - sendInbound: {conversation: {id: alice, kind: direct}, senderId: alice, text: Here is my slow question.}
        - call: waitForCondition
          args: [{lambda: {async: true, expr: '(await fetchJson(`${env.mock.baseUrl}/debug/inflight-requests`))[0]'}}, 60000]
        - sendInbound: {conversation: {id: alice, kind: direct}, senderId: alice, text: /stop}
        - waitForOutbound: {textIncludes: aborted, timeoutMs: 15000}
