title: The agent reacts in a WhatsApp group

scenario:
  id: whatsapp-group-agent-message-action-react
  surface: channels
  category: channels
  capabilities: [message-actions]
  risk: medium
  coverage:
    primary: [channels.agent-actions]
  objective: Asked for a reaction, the agent calls the message tool, and says nothing besides.
  docsRefs: [docs/channels/whatsapp.md]
  codeRefs: [extensions/whatsapp/src/channel-react-action.ts]
  execution:
    channel: whatsapp
    config:
      posture: user-path
      requiredCapabilities: [rooms]
      chat: {id: qa-group, kind: group}
      gatewayOverrides:
        channels: {whatsapp: {actions: {reactions: true, polls: true}, reactionLevel: minimal}}
        tools: {alsoAllow: [message]}

flow:
  steps:
    - name: reacts to the request
      actions:
        - {call: newMarker, args: [WHATSAPP_QA_GROUP_AGENT_REACT], saveAs: marker}
        - sendInbound:
            conversation: {ref: config.chat}
            senderId: driver
            text: {expr: '`@openclaw React to this message with a thumbs-up, through the message tool. Send no text. Reference: ${marker}`'}
          saveAs: asked
        - call: waitForReactions
          args: [{messageId: {ref: asked.id}, emojis: [👍]}]

    - name: does nothing else
      actions:
        - call: waitForNoTransportOutbound
          args: [{ref: state}, 8000, {maxReactions: 1}]
