title: WhatsApp documents, locations, contacts and stickers reach the model

scenario:
  id: whatsapp-inbound-structured-messages
  surface: channels
  category: channels
  capabilities: [media]
  risk: medium
  coverage:
    primary: [channels.inbound-structured]
  objective: Each kind of message is shown to the model in a form that it can recognise.
  docsRefs: [docs/channels/whatsapp.md]
  codeRefs: [extensions/whatsapp/src/inbound/message-enrichment.ts]
  execution:
    channel: whatsapp
    config:
      posture: user-path
      chat: {id: driver, kind: direct}

flow:
  steps:
    - name: is told what to answer
      actions:
        - {call: newMarker, args: [WHATSAPP_QA_STRUCTURED], saveAs: marker}
        - sendInbound:
            conversation: {ref: config.chat}
            senderId: driver
            text: {expr: '`When I send a location, reply with only ${marker}_LOCATION; for a contact, ${marker}_CONTACT; for a sticker, ${marker}_STICKER. Reply with only this exact marker: ${marker}`'}
        - waitForOutbound:
            conversation: {ref: config.chat}
            textIncludes: {ref: marker}
            timeoutMs: {expr: 'liveTurnTimeoutMs(env, 120000)'}

    - name: answers a document
      actions:
        - sendInbound:
            conversation: {ref: config.chat}
            senderId: driver
            text: {expr: '`Reply with only this exact marker: ${marker}_DOCUMENT`'}
            attachments: [{expr: "mediaFixture('document')"}]
        - waitForOutbound:
            conversation: {ref: config.chat}
            textIncludes: {expr: '`${marker}_DOCUMENT`'}
            sinceIndex: 1
            timeoutMs: {expr: 'liveTurnTimeoutMs(env, 120000)'}

    - name: answers a location
      actions:
        - sendInbound:
            conversation: {ref: config.chat}
            senderId: driver
            location: {latitude: 37.7749, longitude: -122.4194}
        - waitForOutbound:
            conversation: {ref: config.chat}
            textIncludes: {expr: '`${marker}_LOCATION`'}
            sinceIndex: 2
            timeoutMs: {expr: 'liveTurnTimeoutMs(env, 120000)'}

    - name: answers a contact
      actions:
        - sendInbound:
            conversation: {ref: config.chat}
            senderId: driver
            contact: {name: QA Contact, vcard: "BEGIN:VCARD\nVERSION:3.0\nFN:QA Contact\nTEL:+15550000000\nEND:VCARD"}
        - waitForOutbound:
            conversation: {ref: config.chat}
            textIncludes: {expr: '`${marker}_CONTACT`'}
            sinceIndex: 3
            timeoutMs: {expr: 'liveTurnTimeoutMs(env, 120000)'}

    - name: answers a sticker
      actions:
        - sendInbound:
            conversation: {ref: config.chat}
            senderId: driver
            attachments: [{expr: "mediaFixture('sticker')"}]
        - waitForOutbound:
            conversation: {ref: config.chat}
            textIncludes: {expr: '`${marker}_STICKER`'}
            sinceIndex: 4
            timeoutMs: {expr: 'liveTurnTimeoutMs(env, 120000)'}
