title: An open WhatsApp group admits anyone

scenario:
  id: whatsapp-access-control-group-open
  surface: channels
  category: channels
  capabilities: [access-control]
  risk: high
  coverage:
    primary: [channels.access-control]
  objective: With groupPolicy open, a sender who is not on the group's allowlist is answered.
  docsRefs: [docs/channels/whatsapp.md]
  codeRefs: [extensions/whatsapp/src/inbound/access-control.ts]
  execution:
    channel: whatsapp
    config:
      posture: user-path
      requiredCapabilities: [rooms]
      chat: {id: qa-group, kind: group}
      gatewayOverrides:
        channels: {whatsapp: {accounts: {sut: {groupPolicy: open, groupAllowFrom: ['+15550000000']}}}}

flow:
  steps:
    - name: answers the sender
      actions:
        - call: askForMarker
          args: [{conversation: {ref: config.chat}, prefix: WHATSAPP_QA_GROUP_OPEN}]
