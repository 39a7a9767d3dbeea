title: The caption of a WhatsApp image reaches the model

scenario:
  id: whatsapp-inbound-image-caption
  surface: channels
  category: channels
  capabilities: [media]
  risk: medium
  coverage:
    primary: [channels.inbound-media]
  objective: A request in an image's caption is answered.
  docsRefs: [docs/channels/whatsapp.md]
  codeRefs: [extensions/whatsapp/src/inbound/media.ts]
  execution:
    channel: whatsapp
    config:
      posture: user-path
      chat: {id: driver, kind: direct}

flow:
  steps:
    - name: answers the caption
      actions:
        - call: askForMarker
          args:
            - conversation: {ref: config.chat}
              prefix: WHATSAPP_QA_IMAGE
              attachments: [{expr: "mediaFixture('image')"}]
