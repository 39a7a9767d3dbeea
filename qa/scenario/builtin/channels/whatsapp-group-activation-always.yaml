title: An owner turns the mention rule of a WhatsApp group off and on

scenario:
  id: whatsapp-group-activation-always
  surface: channels
  category: channels
  capabilities: [mention-gating, commands]
  risk: medium
  coverage:
    primary: [channels.group-activation]
  objective: The activation command decides whether the group needs a mention.
  docsRefs: [docs/channels/whatsapp.md]
  codeRefs: [extensions/whatsapp/src/auto-reply/monitor/group-activation.ts]
  execution:
    channel: whatsapp
    config:
      posture: user-path
      requiredProviderMode: mock-openai
      requiredCapabilities: [rooms]
      chat: {id: qa-group, kind: group}

flow:
  steps:
    - name: answers with no mention while it is always active
      actions:
        - try:
            actions:
              - sendInbound:
                  conversation: {ref: config.chat}
                  senderId: driver
                  text: '/activation always'
              - call: waitForOutboundMessage
                args:
                  - ref: state
                  - lambda:
                      params: [message]
                      expr: /activation.*always/is.test(message.text)
                  - 120000
              - {call: newMarker, args: [WHATSAPP_QA_ACTIVATION_ALWAYS], saveAs: marker}
              - sendInbound:
                  conversation: {ref: config.chat}
                  senderId: driver
                  text: {expr: '`Reply with only this exact marker: ${marker}`'}
              - waitForOutbound:
                  conversation: {ref: config.chat}
                  textIncludes: {ref: marker}
                  timeoutMs: 120000
            finally:
              - sendInbound:
                  conversation: {ref: config.chat}
                  senderId: driver
                  text: '/activation mention'
                saveAs: restored
              - call: waitForOutboundMessage
                args:
                  - ref: state
                  - lambda:
                      params: [message]
                      expr: message.timestamp > restored.timestamp && /activation.*mention/is.test(message.text)
                  - 120000

    - name: needs a mention again
      actions:
        - set: said
          value: {expr: "readTransportTranscript(state, {direction: 'outbound'}).length"}
        - {call: newMarker, args: [WHATSAPP_QA_ACTIVATION_QUIET], saveAs: marker}
        - sendInbound:
            conversation: {ref: config.chat}
            senderId: driver
            text: {expr: '`Reply with only this exact marker: ${marker}`'}
        - call: waitForNoTransportOutbound
          args: [{ref: state}, 5000, {sinceIndex: {ref: said}, maxReactions: 0}]

    - name: still answers a mention
      actions:
        - call: askForMarker
          args: [{conversation: {ref: config.chat}, prefix: WHATSAPP_QA_ACTIVATION_MENTION}]
