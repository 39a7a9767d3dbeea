title: Simultaneous WhatsApp sends all arrive

scenario:
  id: whatsapp-outbound-send-serialization
  surface: channels
  category: channels
  capabilities: [delivery]
  risk: medium
  coverage:
    primary: [channels.outbound-delivery]
  objective: Five send calls at once give five text messages.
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
          args: [{conversation: {ref: config.chat}, prefix: WHATSAPP_QA_SERIAL_SEND}]
          saveAs: first

    - name: delivers all five
      actions:
        - set: texts
          value: {expr: '[1, 2, 3, 4, 5].map((n) => `${first.marker}_${n}`)'}
        - set: accepted
          value: {expr: 'Promise.all(texts.map((text) => gatewaySend({conversation: config.chat, text})))'}
        - forEach:
            items: {ref: texts}
            item: text
            actions:
              - waitForOutbound:
                  conversation: {ref: config.chat}
                  textIncludes: {ref: text}
                  timeoutMs: 120000

    - name: delivers none twice
      actions:
        - call: waitForNoTransportOutbound
          args: [{ref: state}, 2000, {sinceIndex: 6}]
