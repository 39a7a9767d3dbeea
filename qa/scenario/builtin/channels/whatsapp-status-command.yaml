title: The status command works on WhatsApp

scenario:
  id: whatsapp-status-command
  surface: channels
  category: channels
  capabilities: [commands]
  risk: low
  coverage:
    primary: [channels.commands]
  objective: The Gateway itself answers /status.
  docsRefs: [docs/channels/whatsapp.md]
  codeRefs: [src/auto-reply/commands-registry.ts]
  execution:
    channel: whatsapp
    config:
      posture: user-path
      chat: {id: driver, kind: direct}

flow:
  steps:
    - name: describes the session
      actions:
        - sendInbound:
            conversation: {ref: config.chat}
            senderId: driver
            text: '/status'
        - call: waitForOutboundMessage
          args:
            - ref: state
            - lambda:
                params: [message]
                expr: message.text.includes('OpenClaw') && /session/i.test(message.text)
            - 120000
