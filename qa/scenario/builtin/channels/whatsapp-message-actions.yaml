title: The Gateway runs message actions on WhatsApp

scenario:
  id: whatsapp-message-actions
  surface: channels
  category: channels
  capabilities: [message-actions]
  risk: medium
  coverage:
    primary: [channels.message-actions]
  objective: The message.action call reacts and uploads a file.
  docsRefs: [docs/channels/whatsapp.md]
  codeRefs: [extensions/whatsapp/src/channel-react-action.ts]
  execution:
    channel: whatsapp
    config:
      posture: direct-gateway
      chat: {id: driver, kind: direct}
      gatewayOverrides:
        channels: {whatsapp: {actions: {reactions: true, polls: true}, reactionLevel: minimal}}
        tools: {alsoAllow: [message]}

flow:
  steps:
    - name: answers in the chat
      actions:
        - call: askForMarker
          args: [{conversation: {ref: config.chat}, prefix: WHATSAPP_QA_ACTIONS}]
          saveAs: first

    - name: reacts to the request
      actions:
        - call: gatewayAction
          args:
            - conversation: {ref: config.chat}
              action: react
              params: {emoji: 👍, messageId: {ref: first.asked.id}}
        - call: waitForReactions
          args: [{messageId: {ref: first.asked.id}, emojis: [👍]}]

    - name: uploads an image with its caption
      actions:
        - call: gatewayAction
          args:
            - conversation: {ref: config.chat}
              action: upload-file
              params:
                buffer: {ref: imageUnderstandingValidPngBase64}
                contentType: image/png
                filename: qa.png
                caption: {expr: '`${first.marker}_UPLOAD`'}
        - waitForOutbound:
            conversation: {ref: config.chat}
            textIncludes: {expr: '`${first.marker}_UPLOAD`'}
            mimeType: image/
            timeoutMs: 120000
