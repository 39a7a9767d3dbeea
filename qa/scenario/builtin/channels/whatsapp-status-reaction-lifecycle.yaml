title: WhatsApp status reactions go from seen to done

scenario:
  id: whatsapp-status-reaction-lifecycle
  surface: channels
  category: channels
  capabilities: [reactions]
  risk: low
  coverage:
    primary: [channels.status-reactions]
  objective: The reaction on a request changes as its turn goes on.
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
          args: [{conversation: {ref: config.chat}, prefix: WHATSAPP_QA_STATUS_LIFECYCLE}]
          saveAs: first

    - name: marks it as seen and then as done
      actions:
        - call: waitForReactions
          args: [{messageId: {ref: first.asked.id}, emojis: [👀, ✅]}]
