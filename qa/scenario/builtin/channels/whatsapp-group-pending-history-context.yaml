title: Ignored WhatsApp group messages become context

scenario:
  id: whatsapp-group-pending-history-context
  surface: channels
  category: channels
  capabilities: [mention-gating]
  risk: medium
  coverage:
    primary: [channels.group-history]
  objective: What the group said before a mention reaches the model with that mention.
  docsRefs: [docs/channels/whatsapp.md]
  codeRefs: [extensions/whatsapp/src/auto-reply/monitor/group-gating.ts]
  execution:
    channel: whatsapp
    config:
      posture: user-path
      requiredCapabilities: [rooms]
      chat: {id: qa-group, kind: group}
      gatewayOverrides:
        channels: {whatsapp: {historyLimit: 50, accounts: {sut: {dmPolicy: open, allowFrom: ['*'], replyToMode: all}}}}
        messages: {inbound: {byChannel: {whatsapp: 0}}}

flow:
  steps:
    - name: ignores a message with no mention
      actions:
        - {call: newMarker, args: [WHATSAPP_QA_PENDING_HISTORY], saveAs: marker}
        - sendInbound:
            conversation: {ref: config.chat}
            senderId: driver
            text: {expr: '`For later, two notes: ${marker}_QUIET and ${marker}_CONTEXT_ONLY.`'}
        - call: waitForNoTransportOutbound
          args: [{ref: state}, 5000, {maxReactions: 0}]

    - name: knows that message when it is mentioned
      actions:
        - sendInbound:
            conversation: {ref: config.chat}
            senderId: driver
            text: {expr: '`@openclaw History check ${marker}_TRIGGER. If you can see two notes from earlier in this group, reply with only ${marker}_OK. If not, reply with only ${marker}_MISSING.`'}
        - waitForOutbound:
            conversation: {ref: config.chat}
            timeoutMs: {expr: 'liveTurnTimeoutMs(env, 120000)'}
          saveAs: reply
        - assert:
            expr: reply.text.includes(`${marker}_OK`)
            message: expected the model to have seen the earlier message

    - name: answers once
      actions:
        - call: waitForNoTransportOutbound
          args: [{ref: state}, 4000, {sinceIndex: 1}]
