title: A quote does not carry over to the next WhatsApp send

scenario:
  id: whatsapp-reply-context-isolation
  surface: channels
  category: channels
  capabilities: [replies]
  risk: medium
  coverage:
    primary: [channels.reply-to]
  objective: Of two send calls, only the one that names a message quotes it.
  docsRefs: [docs/channels/whatsapp.md]
  codeRefs: [extensions/whatsapp/src/inbound/send-api.ts]
  execution:
    channel: whatsapp
    config:
      posture: direct-gateway
      chat: {id: driver, kind: direct}

flow:
  steps:
    - name: answers in the chat
      actions:
        - call: askForMarker
          args: [{conversation: {ref: config.chat}, prefix: WHATSAPP_QA_REPLY_ISOLATION}]
          saveAs: first

    - name: quotes when it is told to
      actions:
        - call: gatewaySend
          args:
            - conversation: {ref: config.chat}
              text: {expr: '`${first.marker}_QUOTED`'}
              replyToId: {ref: first.asked.id}
        - waitForOutbound:
            conversation: {ref: config.chat}
            textIncludes: {expr: '`${first.marker}_QUOTED`'}
            timeoutMs: 120000
          saveAs: quoted
        - assert:
            expr: quoted.replyToId === first.asked.id
            message: expected the message to quote the request

    - name: quotes nothing after that
      actions:
        - call: gatewaySend
          args:
            - conversation: {ref: config.chat}
              text: {expr: '`${first.marker}_FRESH`'}
        - waitForOutbound:
            conversation: {ref: config.chat}
            textIncludes: {expr: '`${first.marker}_FRESH`'}
            timeoutMs: 120000
          saveAs: fresh
        - assert:
            expr: "!fresh.replyToId"
            message: expected the message to quote nothing
