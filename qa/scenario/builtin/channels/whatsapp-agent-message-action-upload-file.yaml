title: The agent uploads a file to a WhatsApp chat

scenario:
  id: whatsapp-agent-message-action-upload-file
  surface: channels
  category: channels
  capabilities: [message-actions, media]
  risk: medium
  coverage:
    primary: [channels.agent-actions]
  objective: Asked for a picture, the agent calls the message tool, and says nothing besides.
  docsRefs: [docs/channels/whatsapp.md]
  codeRefs: [extensions/whatsapp/src/channel-react-action.ts]
  execution:
    channel: whatsapp
    config:
      posture: user-path
      chat: {id: driver, kind: direct}
      gatewayOverrides:
        channels: {whatsapp: {actions: {reactions: true, polls: true}, reactionLevel: minimal}}
        tools: {alsoAllow: [message]}

flow:
  steps:
    - name: uploads the picture with its caption
      actions:
        - {call: newMarker, args: [WHATSAPP_QA_AGENT_UPLOAD], saveAs: marker}
        - sendInbound:
            conversation: {ref: config.chat}
            senderId: driver
            text: {expr: '`Use the upload-file action of the message tool to send this PNG as qa.png, and send no text. Caption: ${marker} Base64: ${imageUnderstandingValidPngBase64}`'}
        - waitForOutbound:
            conversation: {ref: config.chat}
            textIncludes: {ref: marker}
            mimeType: image/
            timeoutMs: {expr: 'liveTurnTimeoutMs(env, 120000)'}

    - name: does nothing else
      actions:
        - call: waitForNoTransportOutbound
          args: [{ref: state}, 8000, {sinceIndex: 1, maxReactions: 0}]
