title: Each part of a long WhatsApp send keeps its quote

scenario:
  id: whatsapp-reply-delivery-shape
  surface: channels
  category: channels
  capabilities: [replies]
  risk: medium
  coverage:
    primary: [channels.chunking]
  objective: A text over the chunk limit is split, and every part quotes the same message.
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
          args: [{conversation: {ref: config.chat}, prefix: WHATSAPP_QA_REPLY_SHAPE}]
          saveAs: first

    - name: splits the text and quotes in each part
      actions:
        - call: gatewaySend
          args:
            - conversation: {ref: config.chat}
              text: {expr: '`${first.marker}_LONG_BEGIN\n${"A".repeat(4500)}\n${first.marker}_LONG_END`'}
              replyToId: {ref: first.asked.id}
        - waitForOutbound:
            conversation: {ref: config.chat}
            textIncludes: {expr: '`${first.marker}_LONG_BEGIN`'}
            timeoutMs: 120000
          saveAs: begin
        - waitForOutbound:
            conversation: {ref: config.chat}
            textIncludes: {expr: '`${first.marker}_LONG_END`'}
            timeoutMs: 120000
          saveAs: end
        - assert:
            expr: begin.id !== end.id
            message: expected the text to be split
        - assert:
            expr: begin.replyToId === first.asked.id && end.replyToId === first.asked.id
            message: expected the first and the last part to quote the request
        - set: parts
          value: {expr: "readTransportTranscript(state, {direction: 'outbound'}).slice(1)"}
        - assert:
            expr: parts.every((part) => part.replyToId === first.asked.id)
            message: expected every part to quote the request
        - assert:
            expr: parts.map((part) => part.text).join('').replace(/\s/g, '') === `${first.marker}_LONG_BEGIN${'A'.repeat(4500)}${first.marker}_LONG_END`
            message: expected the parts to hold the whole text once
