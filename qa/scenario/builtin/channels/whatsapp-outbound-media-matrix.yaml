title: The Gateway sends each kind of media over WhatsApp

scenario:
  id: whatsapp-outbound-media-matrix
  surface: channels
  category: channels
  capabilities: [media]
  risk: medium
  coverage:
    primary: [channels.outbound-media]
  objective: An image, a document, a voice note and a pair of files each arrive in their own form.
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
          args: [{conversation: {ref: config.chat}, prefix: WHATSAPP_QA_OUTBOUND_MEDIA}]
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

    - name: delivers a voice note, and its caption apart
      actions:
        - set: voiceNote
          value: {expr: "({conversation: config.chat, text: `${first.marker}_AUDIO`, asVoice: true})"}
        - try:
            actions:
              - call: gatewaySend
                args: [{expr: "({...voiceNote, attachments: [mediaFixture('wav')]})"}]
              - {set: sound, value: sent a WAV file for the Gateway to transcode}
            catchAs: refusal
            catch:
              - if:
                  expr: '!/^send: .*ffmpeg not found/.test(refusal.message)'
                  then: [{throw: {expr: refusal}}]
              - call: gatewaySend
                args: [{expr: "({...voiceNote, attachments: [mediaFixture('voice')]})"}]
              - {set: sound, value: 'the Gateway has no ffmpeg, so it was given Ogg/Opus and its transcoding is untested'}
        - waitForOutbound:
            conversation: {ref: config.chat}
            mimeType: audio/ogg
            timeoutMs: 120000
        - waitForOutbound:
            conversation: {ref: config.chat}
            textIncludes: {ref: voiceNote.text}
            timeoutMs: 120000
          saveAs: caption
        - assert:
            expr: caption.attachments.length === 0
            message: expected the caption in a message of its own
      detailsExpr: sound

    - name: delivers two files from one call
      actions:
        - set: said
          value: {expr: "readTransportTranscript(state, {direction: 'outbound'}).length"}
        - call: gatewaySend
          args:
            - conversation: {ref: config.chat}
              text: {expr: '`${first.marker}_MULTI`'}
              attachments: [{expr: "mediaFixture('image')"}, {expr: "mediaFixture('document')"}]
        - waitForOutbound:
            conversation: {ref: config.chat}
            textIncludes: {expr: '`${first.marker}_MULTI`'}
            mimeType: image/
            sinceIndex: {ref: said}
            timeoutMs: 120000
        - waitForOutbound:
            conversation: {ref: config.chat}
            mimeType: application/pdf
            sinceIndex: {ref: said}
            timeoutMs: 120000
