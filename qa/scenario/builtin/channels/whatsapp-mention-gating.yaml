title: In a WhatsApp group the bot waits for a mention

scenario:
  id: whatsapp-mention-gating
  surface: channels
  category: channels
  capabilities: [mention-gating]
  risk: high
  coverage:
    primary: [channels.mention-gating]
  objective: A request in the group is ignored until it mentions the bot.
  docsRefs: [docs/channels/whatsapp.md]
  codeRefs: [extensions/whatsapp/src/auto-reply/monitor/group-gating.ts]
  execution:
    channel: whatsapp
    config:
      posture: user-path
      requiredCapabilities: [rooms]
      chat: {id: qa-group, kind: group}

flow:
  steps:
    - name: ignores a request with no mention
      actions:
        - {call: newMarker, args: [WHATSAPP_QA_GROUP_QUIET], saveAs: marker}
        - sendInbound:
            conversation: {ref: config.chat}
            senderId: driver
            text: {expr: '`Reply with only this exact marker: ${marker}`'}
        - call: waitForNoTransportOutbound
          args: [{ref: state}, 5000, {maxReactions: 0}]

    - name: answers a mention
      actions:
        - call: askForMarker
          args: [{conversation: {ref: config.chat}, prefix: WHATSAPP_QA_GROUP_MENTION}]
