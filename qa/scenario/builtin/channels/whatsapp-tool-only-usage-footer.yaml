title: WhatsApp replies can carry a usage footer

scenario:
  id: whatsapp-tool-only-usage-footer
  surface: channels
  category: channels
  capabilities: [commands]
  risk: low
  coverage:
    primary: [channels.usage-footer]
  objective: The usage command adds the token counts to each answer, and takes them away again.
  docsRefs: [docs/channels/whatsapp.md]
  codeRefs: [extensions/whatsapp/src/auto-reply/monitor/inbound-dispatch.ts]
  execution:
    channel: whatsapp
    config:
      posture: user-path
      requiredProviderMode: mock-openai
      chat: {id: driver, kind: direct}

flow:
  steps:
    - name: adds the footer while it is on
      actions:
        - try:
            actions:
              - sendInbound:
                  conversation: {ref: config.chat}
                  senderId: driver
                  text: '/usage tokens'
              - waitForOutbound:
                  conversation: {ref: config.chat}
                  textIncludes: 'Usage footer: tokens'
                  timeoutMs: 120000
              - call: askForMarker
                args: [{conversation: {ref: config.chat}, prefix: WHATSAPP_QA_USAGE_FOOTER}]
              - waitForOutbound:
                  conversation: {ref: config.chat}
                  textIncludes: 'Usage:'
                  sinceIndex: 1
                  timeoutMs: 120000
            finally:
              - sendInbound:
                  conversation: {ref: config.chat}
                  senderId: driver
                  text: '/usage off'
              - waitForOutbound:
                  conversation: {ref: config.chat}
                  textIncludes: 'Usage footer: off'
                  timeoutMs: 120000

    - name: leaves it out once it is off
      actions:
        - set: said
          value: {expr: "readTransportTranscript(state, {direction: 'outbound'}).length"}
        - call: askForMarker
          args: [{conversation: {ref: config.chat}, prefix: WHATSAPP_QA_NO_FOOTER}]
          saveAs: plain
        - assert:
            expr: "!plain.reply.text.includes('Usage:')"
            message: expected the answer to have no footer
        - call: waitForNoTransportOutbound
          args: [{ref: state}, 2000, {sinceIndex: {expr: said + 1}}]
