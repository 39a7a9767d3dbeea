title: An unknown WhatsApp sender is asked to pair

scenario:
  id: whatsapp-pairing-block
  surface: channels
  category: channels
  capabilities: [access-control]
  risk: high
  coverage:
    primary: [channels.pairing]
  objective: Under the pairing policy a stranger gets a pairing notice, and never the agent.
  docsRefs: [docs/channels/pairing.md]
  codeRefs: [extensions/whatsapp/src/inbound/access-control.ts]
  execution:
    channel: whatsapp
    config:
      posture: user-path
      chat: {id: driver, kind: direct}
      gatewayOverrides:
        channels: {whatsapp: {accounts: {sut: {dmPolicy: pairing, allowFrom: ['+15550000000']}}}}

flow:
  steps:
    - name: answers with a pairing notice
      actions:
        - {call: newMarker, args: [WHATSAPP_QA_PAIRING], saveAs: marker}
        - sendInbound:
            conversation: {ref: config.chat}
            senderId: driver
            text: {expr: '`Reply with only this exact marker: ${marker}`'}
        - waitForOutbound:
            conversation: {ref: config.chat}
            timeoutMs: 120000
          saveAs: reply
        - assert:
            expr: /OpenClaw. access not configured|Pairing code:/.test(reply.text) && !reply.text.includes(marker)
            message: expected a pairing notice that does not hold the marker

    - name: does not run the agent
      actions:
        - call: waitForNoTransportOutbound
          args: [{ref: state}, 4000, {sinceIndex: 1, maxReactions: 0}]
