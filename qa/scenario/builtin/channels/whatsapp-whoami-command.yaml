title: The whoami command works on WhatsApp

scenario:
  id: whatsapp-whoami-command
  surface: channels
  category: channels
  capabilities: [commands]
  risk: low
  coverage:
    primary: [channels.commands]
  objective: The Gateway itself answers /whoami.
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
    - name: identifies the sender
      actions:
        - sendInbound:
            conversation: {ref: config.chat}
            senderId: driver
            text: '/whoami'
        - call: waitForOutboundMessage
          args:
            - ref: state
            - lambda:
                params: [message]
                expr: "['Identity', 'Channel: whatsapp', 'AllowFrom:'].every((part) => message.text.includes(part))"
            - 120000
