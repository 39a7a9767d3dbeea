title: A WhatsApp document keeps its name

scenario:
  id: whatsapp-outbound-document-preserves-filename
  surface: channels
  category: channels
  capabilities: [media]
  risk: medium
  coverage:
    primary: [channels.outbound-media]
  objective: A file that is sent as a document arrives under the name that it had.
  docsRefs: [docs/channels/whatsapp.md]
  codeRefs: [extensions/whatsapp/src/inbound/send-api.ts]
  execution:
    channel: whatsapp
    config:
      posture: direct-gateway
      chat: {id: driver, kind: direct}

flow:
  steps:
    - name: answers in the chat
      actions:
        - call: askForMarker
          args: [{conversation: {ref: config.chat}, prefix: WHATSAPP_QA_DOCUMENT_FILE}]
          saveAs: first

    - name: delivers the document under its name
      actions:
        - set: fileName
          value: {expr: '`whatsapp-qa-report-${first.marker}.pdf`'}
        - call: gatewaySend
          args:
            - conversation: {ref: config.chat}
              text: {expr: '`${first.marker}_CAPTION`'}
              attachments: [{expr: "mediaFixture('document', {fileName})"}]
              forceDocument: true
        - waitForOutbound:
            conversation: {ref: config.chat}
            textIncludes: {expr: '`${first.marker}_CAPTION`'}
            timeoutMs: 120000
          saveAs: sent
        - assert:
            expr: sent.attachments[0]?.fileName === fileName
            message: expected the document to keep its name
