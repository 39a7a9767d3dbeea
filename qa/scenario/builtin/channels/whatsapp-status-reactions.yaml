title: The bot shows its status as a WhatsApp reaction

scenario:
  id: whatsapp-status-reactions
  surface: channels
  category: channels
  capabilities: [reactions]
  risk: low
  coverage:
    primary: [channels.status-reactions]
  objective: With status reactions on, a request gets a reaction as well as its answer.
  docsRefs: [docs/channels/whatsapp.md]
  codeRefs: [extensions/whatsapp/src/auto-reply/monitor/status-reaction.ts]
  execution:
    channel: whatsapp
    config:
      posture: user-path
      chat: {id: driver, kind: direct}
      gatewayOverrides:
        messages: {ackReaction: 👀, ackReactionScope: direct, statusReactions: {enabled: true}}

flow:
  steps:
    - name: answers the request
      actions:
        - call: askForMarker
          args: [{conversation: {ref: config.chat}, prefix: WHATSAPP_QA_STATUS_REACTION}]
          saveAs: first

    - name: has reacted to it
      actions:
        - call: waitForReactions
          args: [{messageId: {ref: first.asked.id}, timeoutMs: 30000}]
