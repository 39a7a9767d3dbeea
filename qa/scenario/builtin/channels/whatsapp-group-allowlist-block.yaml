title: A WhatsApp group sender who is not on the allowlist is ignored

scenario:
  id: whatsapp-group-allowlist-block
  surface: channels
  category: channels
  capabilities: [access-control]
  risk: high
  coverage:
    primary: [channels.access-control]
  objective: A mention does not get a sender past the group's allowlist.
  docsRefs: [docs/channels/whatsapp.md]
  codeRefs: [extensions/whatsapp/src/inbound/access-control.ts]
  execution:
    channel: whatsapp
    config:
      posture: user-path
      requiredCapabilities: [rooms]
      chat: {id: qa-group, kind: group}
      gatewayOverrides:
        channels: {whatsapp: {accounts: {sut: {groupPolicy: allowlist, groupAllowFrom: ['+15550000000']}}}}

flow:
  steps:
    - name: stays silent
      actions:
        - {call: newMarker, args: [WHATSAPP_QA_GROUP_BLOCK], saveAs: marker}
        - sendInbound:
            conversation: {ref: config.chat}
            senderId: driver
            text: {expr: '`@openclaw Reply with only this exact marker: ${marker}`'}
        - call: waitForNoTransportOutbound
          args: [{ref: state}, 8000, {maxReactions: 0}]
