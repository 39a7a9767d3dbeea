title: WhatsApp direct messages can be turned off

scenario:
  id: whatsapp-access-control-dm-disabled
  surface: channels
  category: channels
  capabilities: [access-control]
  risk: high
  coverage:
    primary: [channels.access-control]
  objective: With dmPolicy disabled, even a sender on the allowlist is ignored.
  docsRefs: [docs/channels/whatsapp.md]
  codeRefs: [extensions/whatsapp/src/inbound/access-control.ts]
  execution:
    channel: whatsapp
    config:
      posture: user-path
      chat: {id: driver, kind: direct}
      gatewayOverrides:
        channels: {whatsapp: {accounts: {sut: {dmPolicy: disabled}}}}

flow:
  steps:
    - name: stays silent
      actions:
        - {call: newMarker, args: [WHATSAPP_QA_DM_DISABLED], saveAs: marker}
        - sendInbound:
            conversation: {ref: config.chat}
            senderId: driver
            text: {expr: '`Reply with only this exact marker: ${marker}`'}
        - call: waitForNoTransportOutbound
          args: [{ref: state}, 8000, {maxReactions: 0}]
