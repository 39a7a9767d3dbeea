title: A WhatsApp reaction starts no turn

scenario:
  id: whatsapp-inbound-reaction-no-trigger
  surface: channels
  category: channels
  capabilities: [reactions]
  risk: medium
  coverage:
    primary: [channels.inbound-reactions]
  objective: The bot does not answer an emoji on one of its messages.
  docsRefs: [docs/channels/whatsapp.md]
  codeRefs: [extensions/whatsapp/src/inbound/message-normalization.ts]
  execution:
    channel: whatsapp
    config:
      posture: user-path
      chat: {id: driver, kind: direct}

flow:
  steps:
    - name: answers a request
      actions:
        - call: askForMarker
          args: [{conversation: {ref: config.chat}, prefix: WHATSAPP_QA_INBOUND_REACTION}]
          saveAs: first

    - name: ignores a reaction to the answer
      actions:
        - call: injectReaction
          args: [{messageId: {ref: first.reply.id}, emoji: ❤️}]
        - call: waitForNoTransportOutbound
          args: [{ref: state}, 5000, {sinceIndex: 1, maxReactions: 0}]
