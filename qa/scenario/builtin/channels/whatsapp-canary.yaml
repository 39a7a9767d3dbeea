title: WhatsApp answers a direct message

scenario:
  id: whatsapp-canary
  surface: channels
  category: channels
  capabilities: [direct-messages]
  risk: high
  coverage:
    primary: [channels.canary]
  objective: A message from the driver reaches the model, and its answer comes back over WhatsApp.
  docsRefs: [docs/channels/whatsapp.md]
  codeRefs: [extensions/whatsapp/src/inbound/monitor.ts]
  execution:
    channel: whatsapp
    config:
      posture: user-path
      chat: {id: driver, kind: direct}

flow:
  steps:
    - name: answers with the marker
      actions:
        - call: askForMarker
          args: [{conversation: {ref: config.chat}, prefix: WHATSAPP_QA_ECHO}]
