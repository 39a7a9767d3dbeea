title: The commands command works on WhatsApp

scenario:
  id: whatsapp-commands-command
  surface: channels
  category: channels
  capabilities: [commands]
  risk: low
  coverage:
    primary: [channels.commands]
  objective: The Gateway itself answers /commands.
  docsRefs: [docs/channels/whatsapp.md]
  codeRefs: [src/auto-reply/commands-registry.ts]
  execution:
    channel: whatsapp
    config:
      posture: user-path
      chat: {id: driver, kind: direct}

flow:
  steps:
    - name: lists the commands
      actions:
        - sendInbound:
            conversation: {ref: config.chat}
            senderId: driver
            text: '/commands'
        - waitForOutbound:
            conversation: {ref: config.chat}
            textIncludes: '/session'
            timeoutMs: 120000
        - waitForOutbound:
            conversation: {ref: config.chat}
            textIncludes: '/verbose'
            timeoutMs: 120000
