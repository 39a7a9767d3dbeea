title: A batch of WhatsApp messages gets one quoting reply

scenario:
  id: whatsapp-reply-to-mode-batched
  surface: channels
  category: channels
  capabilities: [replies]
  risk: medium
  coverage:
    primary: [channels.inbound-debounce]
  objective: Two quick messages become one turn, whose answer quotes the second.
  docsRefs: [docs/channels/whatsapp.md]
  codeRefs: [extensions/whatsapp/src/inbound/message-debounce.ts]
  execution:
    channel: whatsapp
    config:
      posture: user-path
      chat: {id: driver, kind: direct}
      gatewayOverrides:
        channels: {whatsapp: {accounts: {sut: {replyToMode: batched}}}}
        messages: {inbound: {byChannel: {whatsapp: 2000}}}

flow:
  steps:
    - name: answers both messages together
      actions:
        - {call: newMarker, args: [WHATSAPP_QA_BATCHED], saveAs: marker}
        - sendInbound:
            conversation: {ref: config.chat}
            senderId: driver
            text: {expr: '`Wait for my next message. ${marker}_FIRST`'}
        - sendInbound:
            conversation: {ref: config.chat}
            senderId: driver
            text: {expr: '`If this came in one turn with a request to wait, reply with only ${marker}_FINAL. If not, reply with only ${marker}_MISSING_CONTEXT.`'}
          saveAs: second
        - waitForOutbound:
            conversation: {ref: config.chat}
            timeoutMs: {expr: 'liveTurnTimeoutMs(env, 120000)'}
          saveAs: reply
        - assert:
            expr: reply.text.includes(`${marker}_FINAL`)
            message: expected the model to get both messages in one turn
        - assert:
            expr: reply.replyToId === second.id
            message: expected the reply to quote the second message

    - name: answers once
      actions:
        - call: waitForNoTransportOutbound
          args: [{ref: state}, 4000, {sinceIndex: 1}]
