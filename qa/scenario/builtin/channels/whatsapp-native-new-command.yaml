title: The new command works on WhatsApp

scenario:
  id: whatsapp-native-new-command
  surface: channels
  category: channels
  capabilities: [commands]
  risk: low
  coverage:
    primary: [channels.commands]
  objective: The Gateway itself answers /new.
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
    - name: starts a session
      actions:
        - sendInbound:
            conversation: {ref: config.chat}
            senderId: driver
            text: '/new'
        - call: waitForOutboundMessage
          args:
            - ref: state
            - lambda:
                params: [message]
                expr: message.text.includes('session') && /new/i.test(message.text)
            - 120000
