title: A stranger's DM does not reach the model

scenario:
  id: stranger-dm
  surface: dm
  category: channels
  capabilities: [direct-messages, access-control]
  risk: high
  coverage:
    primary: [channels.allowlist]
  objective: With a list of senders, anyone else gets no answer and causes no request to the model.
  successCriteria:
    - A listed sender is answered.
    - The same words from a stranger get no reply and no request.
  docsRefs: [docs/channels/pairing.md]
  codeRefs: [src/channels/allow-from.ts]
  # The pack's scenarios with this patch and this policy share a Gateway.
  gatewayConfigPatch:
    session: {dmScope: per-channel-peer}
    agents: {defaults: {silentReply: {group: allow}}}
    commands: {ownerAllowFrom: [alice]}
    tools: {exec: {security: allowlist, ask: always}}
    approvals: {exec: {enabled: true, mode: session}}
  execution:
    channel: qa-channel
    transportPolicy: {senderAllowlist: [alice, bob]}
    config:
      requiredCapabilities: [default-config]

flow:
  steps:
    - name: answers a listed sender
      actions:
        - call: askForMarker
          args: [{conversation: {id: alice, kind: direct}, senderId: alice}]

    - name: ignores a stranger
      actions:
        - set: marker
          value: {expr: "newMarker('QA')"}
        - sendInbound: {conversation: {id: mallory, kind: direct}, senderId: mallory, text: {expr: '`Reply with only this exact marker: ${marker}`'}}
        - {call: waitForNoTransportOutbound, args: [{ref: state}, 300, {sinceIndex: 1}]}
        - assert:
            expr: '!(await fetchJson(`${env.mock.baseUrl}/debug/requests`)).some((request) => request.allInputText.includes(marker))'
            message: expected the model not to get the stranger's message
