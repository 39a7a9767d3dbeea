title: The Gateway sends media to a WhatsApp group

scenario:
  id: whatsapp-group-outbound-media
  surface: channels
  category: channels
  capabilities: [media]
  risk: medium
  coverage:
    primary: [channels.outbound-media]
  objective: An image and a document arrive in the group with their captions.
  docsRefs: [docs/channels/whatsapp.md]
  codeRefs: [extensions/whatsapp/src/inbound/send-api.ts]
  execution:
    channel: whatsapp
    config:
      posture: direct-gateway
      requiredCapabilities: [rooms]
      chat: {id: qa-group, kind: group}

flow:
  steps:
    - name: answers in the chat
      actions:
        - call: askForMarker
          args: [{conversation: {ref: config.chat}, prefix: WHATSAPP_QA_GROUP_OUTBOUND_MEDIA}]
          saveAs: first

    - name: delivers an image with its caption
      actions:
        - call: gatewaySend
          args:
            - conversation: {ref: config.chat}
              text: {expr: '`${first.marker}_IMAGE`'}
              attachments: [{expr: "mediaFixture('image')"}]
        - waitForOutbound:
            conversation: {ref: config.chat}
            textIncludes: {expr: '`${first.marker}_IMAGE`'}
            mimeType: image/
            timeoutMs: 120000

    - name: delivers a document with its caption
      actions:
        - call: gatewaySend
          args:
            - conversation: {ref: config.chat}
              text: {expr: '`${first.marker}_DOCUMENT`'}
              attachments: [{expr: "mediaFixture('document')"}]
              forceDocument: true
        - waitForOutbound:
            conversation: {ref: config.chat}
            textIncludes: {expr: '`${first.marker}_DOCUMENT`'}
            mimeType: application/pdf
            timeoutMs: 120000
