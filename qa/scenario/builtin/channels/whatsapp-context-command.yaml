title: The context command works on WhatsApp

scenario:
  id: whatsapp-context-command
  surface: channels
  category: channels
  capabilities: [commands]
  risk: low
  coverage:
    primary: [channels.commands]
  objective: The Gateway itself answers /context list.
  docsRefs: [docs/channels/whatsapp.md]
  codeRefs: [src/auto-reply/commands-registry.ts]
  execution:
    channel: whatsapp
    config:
      posture: user-path
      requiredProviderMode: mock-openai
      chat: {id: driver, kind: direct}

flow:
  steps:
    - name: breaks the context down
      actions:
        - sendInbound:
            conversation: {ref: config.chat}
            senderId: driver
            text: '/context list'
        - call: waitForOutboundMessage
          args:
            - ref: state
            - lambda:
                params: [message]
                expr: "['Context breakdown', 'Workspace:', 'Tool schemas'].every((part) => message.text.includes(part))"
            - 120000
