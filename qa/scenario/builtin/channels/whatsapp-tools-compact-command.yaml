title: The tools command works on WhatsApp

scenario:
  id: whatsapp-tools-compact-command
  surface: channels
  category: channels
  capabilities: [commands]
  risk: low
  coverage:
    primary: [channels.commands]
  objective: The Gateway itself answers /tools compact.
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
    - name: lists the tools
      actions:
        - sendInbound:
            conversation: {ref: config.chat}
            senderId: driver
            text: '/tools compact'
        - waitForOutbound:
            conversation: {ref: config.chat}
            textIncludes: 'exec'
            timeoutMs: 120000
        - waitForOutbound:
            conversation: {ref: config.chat}
            textIncludes: 'Use /tools verbose for descriptions'
            timeoutMs: 120000
