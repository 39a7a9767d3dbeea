title: The Gateway sends a poll to a WhatsApp group

scenario:
  id: whatsapp-group-outbound-poll
  surface: channels
  category: channels
  capabilities: [polls]
  risk: medium
  coverage:
    primary: [channels.provider-specific-channeldata]
  objective: The poll call gives a native poll with the same question and options.
  docsRefs: [docs/channels/whatsapp.md]
  codeRefs: [extensions/whatsapp/src/inbound/send-api.ts]
  execution:
    channel: whatsapp
    config:
      posture: direct-gateway
      requiredCapabilities: [rooms]
      chat: {id: qa-group, kind: group}

flow:
  steps:
    - name: answers in the chat
      actions:
        - call: askForMarker
          args: [{conversation: {ref: config.chat}, prefix: WHATSAPP_QA_GROUP_OUTBOUND_POLL}]
          saveAs: first

    - name: delivers the poll
      actions:
        - set: question
          value: {expr: '`Which one? ${first.marker}`'}
        - call: gatewayPoll
          args:
            - conversation: {ref: config.chat}
              question: {ref: question}
              options: [alpha, beta]
        - call: waitForOutboundMessage
          args:
            - ref: state
            - lambda:
                params: [message]
                expr: message.conversation.id === config.chat.id && message.poll?.question === question
            - 120000
          saveAs: sent
        - assert:
            expr: sent.poll.options.join() === 'alpha,beta'
            message: expected the poll to have both options
