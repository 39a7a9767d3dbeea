title: A WhatsApp reply quotes nothing by default

scenario:
  id: whatsapp-top-level-reply-shape
  surface: channels
  category: channels
  capabilities: [replies]
  risk: medium
  coverage:
    primary: [channels.reply-to]
  objective: With replyToMode off, an answer is a plain message.
  docsRefs: [docs/channels/whatsapp.md]
  codeRefs: [extensions/whatsapp/src/auto-reply/deliver-reply.ts]
  execution:
    channel: whatsapp
    config:
      posture: user-path
      chat: {id: driver, kind: direct}
      gatewayOverrides:
        channels: {whatsapp: {accounts: {sut: {replyToMode: 'off'}}}}

flow:
  steps:
    - name: answers without a quote
      actions:
        - call: askForMarker
          args: [{conversation: {ref: config.chat}, prefix: WHATSAPP_QA_TOP_LEVEL}]
          saveAs: first
        - assert:
            expr: "!first.reply.replyToId"
            message: expected the reply to quote nothing
