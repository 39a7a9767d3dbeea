title: The help command works on WhatsApp

scenario:
  id: whatsapp-help-command
  surface: channels
  category: channels
  capabilities: [commands]
  risk: low
  coverage:
    primary: [channels.commands]
  objective: The Gateway itself answers /help.
  docsRefs: [docs/channels/whatsapp.md]
  codeRefs: [src/auto-reply/commands-registry.ts]
  execution:
    channel: whatsapp
    config:
      posture: user-path
      chat: {id: driver, kind: direct}

flow:
  steps:
    - name: names the command for a new session
      actions:
        - sendInbound:
            conversation: {ref: config.chat}
            senderId: driver
            text: '/help'
        - waitForOutbound:
            conversation: {ref: config.chat}
            textIncludes: '/new'
            timeoutMs: 120000
