title: Half an answer is never delivered

scenario:
  id: provider-cut-stream
  surface: providers
  category: providers
  capabilities: [model-retries]
  risk: high
  coverage:
    primary: [providers.cut-stream]
  objective: When the model's stream breaks off, the Gateway asks again, and does not take the half for the whole.
  successCriteria:
    - The first stream is cut after some of its text.
    - The second request goes to the same model.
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
        response: {content: 'The ferry does not leave at all before the fog has lifted, which will be at noon.'}
        chunkSize: 8
        latency: 50
        # Four events come before the text.
        truncateAfterChunks: 8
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
            expr: requests[0]?.fault === 'cut'
            message: {expr: '`expected the first request to be cut, got: ${served}`'}
      detailsExpr: served

    - name: asks the same model again
      actions:
        - assert:
            expr: requests.length === 2 && requests[1].model === requests[0].model
            message: {expr: '`expected one more request to the same model, got: ${served}`'}

    - name: gives the user only the whole answer
      actions:
        - assert:
            expr: reply.text.trim() === 'The ferry leaves at noon.'
            message: {expr: '`expected only the second answer, got: ${reply.text}`'}
        - call: waitForNoTransportOutbound
          args: [{ref: state}, 300, {sinceIndex: 1}]
      detailsExpr: reply.text
