title: Quoting the bot in a WhatsApp group counts as a mention

scenario:
  id: whatsapp-group-reply-to-bot-triggers
  surface: channels
  category: channels
  capabilities: [mention-gating, replies]
  risk: medium
  coverage:
    primary: [channels.implicit-mention]
  objective: A reply to one of the bot's messages is answered with no mention, and the answer quotes it.
  docsRefs: [docs/channels/whatsapp.md]
  codeRefs: [extensions/whatsapp/src/auto-reply/monitor/group-gating.ts]
  execution:
    channel: whatsapp
    config:
      posture: user-path
      requiredProviderMode: mock-openai
      requiredCapabilities: [rooms]
      chat: {id: qa-group, kind: group}

flow:
  steps:
    - name: answers a mention
      actions:
        - call: askForMarker
          args: [{conversation: {ref: config.chat}, prefix: WHATSAPP_QA_REPLY_TO_BOT_SEED}]
          saveAs: seed

    - name: answers a quote of that answer
      actions:
        - {call: newMarker, args: [WHATSAPP_QA_REPLY_TO_BOT_TRIGGER], saveAs: marker}
        - sendInbound:
            conversation: {ref: config.chat}
            senderId: driver
            text: {expr: '`Reply with only this exact marker: ${marker}`'}
            replyToId: {ref: seed.reply.id}
          saveAs: quoting
        - waitForOutbound:
            conversation: {ref: config.chat}
            textIncludes: {ref: marker}
            timeoutMs: 120000
          saveAs: reply
        - assert:
            expr: reply.replyToId === quoting.id
            message: expected the answer to quote the message that asked for it
