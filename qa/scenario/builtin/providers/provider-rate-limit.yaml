title: A rate limit is waited out

scenario:
  id: provider-rate-limit
  surface: providers
  category: providers
  capabilities: [model-retries]
  risk: high
  coverage:
    primary: [providers.rate-limit]
  objective: When the model answers 429, the Gateway waits as long as it is told to, and asks again.
  successCriteria:
    - The first request gets status 429 with Retry-After.
    - The second goes to the same model, and no sooner than that.
    - The user gets the answer of the second request, once, and nothing else.
  docsRefs:
    - docs/concepts/retry.md
    - docs/concepts/model-failover.md
  codeRefs:
    - src/agents/model-fallback.ts
  execution:
    providerMode: aimock
    config:
      prompt: When does the ferry leave?
      timeoutMs: 120000
  mock:
    fixtures:
      - match: {userMessage: the ferry, sequenceIndex: 0}
        response:
          error: {message: Rate limit reached, type: rate_limit_error}
          status: 429
          retryAfter: 4
      - match: {userMessage: the ferry}
        response: {content: The ferry leaves at noon.}

flow:
  steps:
    - name: meets the fault
      actions:
        - call: injectInboundMessage
          args:
            - conversation: {id: driver, kind: direct}
              senderId: driver
              text: {ref: config.prompt}
          saveAs: asked
        - call: waitForOutboundMessage
          args:
            - ref: state
            - lambda: {params: [message], expr: message.timestamp > asked.timestamp}
            - ref: config.timeoutMs
          saveAs: reply
        - set: requests
          value:
            expr: (await fetchJson(`${env.mock.baseUrl}/debug/requests`)).filter((request) => request.prompt.includes(config.prompt))
        - set: served
          value:
            expr: requests.map((request) => `${request.model} ${request.fault ?? request.status}`).join(', ')
        - assert:
            expr: requests[0]?.status === 429
            message: {expr: '`expected the first request to get status 429, got: ${served}`'}
      detailsExpr: served

    - name: asks the same model again
      actions:
        - assert:
            expr: requests.length === 2 && requests[1].model === requests[0].model
            message: {expr: '`expected one more request to the same model, got: ${served}`'}
        - set: waitedMs
          value: {expr: 'requests[1].timestamp - requests[0].timestamp'}
        - assert:
            expr: waitedMs >= 4000
            message: {expr: '`expected the Gateway to wait 4000 ms, and it waited ${waitedMs}`'}
      detailsExpr: '`after ${waitedMs} ms`'

    - name: gives the user only the whole answer
      actions:
        - assert:
            expr: reply.text.trim() === 'The ferry leaves at noon.'
            message: {expr: '`expected only the second answer, got: ${reply.text}`'}
        - call: waitForNoTransportOutbound
          args: [{ref: state}, 300, {sinceIndex: 1}]
      detailsExpr: reply.text
