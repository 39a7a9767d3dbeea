title: WhatsApp groups can be turned off

scenario:
  id: whatsapp-access-control-group-disabled
  surface: channels
  category: channels
  capabilities: [access-control]
  risk: high
  coverage:
    primary: [channels.access-control]
  objective: With groupPolicy disabled, even a mention is ignored.
  docsRefs: [docs/channels/whatsapp.md]
  codeRefs: [extensions/whatsapp/src/inbound/access-control.ts]
  execution:
    channel: whatsapp
    config:
      posture: user-path
      requiredCapabilities: [rooms]
      chat: {id: qa-group, kind: group}
      gatewayOverrides:
        channels: {whatsapp: {accounts: {sut: {groupPolicy: disabled}}}}

flow:
  steps:
    - name: stays silent
      actions:
        - {call: newMarker, args: [WHATSAPP_QA_GROUP_DISABLED], saveAs: marker}
        - sendInbound:
            conversation: {ref: config.chat}
            senderId: driver
            text: {expr: '`@openclaw Reply with only this exact marker: ${marker}`'}
        - call: waitForNoTransportOutbound
          args: [{ref: state}, 8000, {maxReactions: 0}]
