title: Open WhatsApp direct messages admit anyone

scenario:
  id: whatsapp-access-control-dm-open
  surface: channels
  category: channels
  capabilities: [access-control]
  risk: high
  coverage:
    primary: [channels.access-control]
  objective: With dmPolicy open, a sender whom no list names is answered.
  docsRefs: [docs/channels/whatsapp.md]
  codeRefs: [extensions/whatsapp/src/inbound/access-control.ts]
  execution:
    channel: whatsapp
    config:
      posture: user-path
      chat: {id: driver, kind: direct}
      gatewayOverrides:
        channels: {whatsapp: {accounts: {sut: {dmPolicy: open, allowFrom: ['*']}}}}

flow:
  steps:
    - name: answers the sender
      actions:
        - call: askForMarker
          args: [{conversation: {ref: config.chat}, prefix: WHATSAPP_QA_DM_OPEN}]
