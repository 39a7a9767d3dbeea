title: A reply in a WhatsApp group quotes its request

scenario:
  id: whatsapp-group-reply-to-message
  surface: channels
  category: channels
  capabilities: [replies]
  risk: medium
  coverage:
    primary: [channels.reply-to]
  objective: With replyToMode all, the answer quotes the message that asked for it.
  docsRefs: [docs/channels/whatsapp.md]
  codeRefs: [extensions/whatsapp/src/auto-reply/deliver-reply.ts]
  execution:
    channel: whatsapp
    config:
      posture: user-path
      requiredCapabilities: [rooms]
      chat: {id: qa-group, kind: group}
      gatewayOverrides:
        channels: {whatsapp: {accounts: {sut: {replyToMode: all}}}}

flow:
  steps:
    - name: quotes the request
      actions:
        - call: askForMarker
          args: [{conversation: {ref: config.chat}, prefix: WHATSAPP_QA_REPLY_TO_GROUP}]
          saveAs: first
        - assert:
            expr: first.reply.replyToId === first.asked.id
            message: expected the reply to quote the request
