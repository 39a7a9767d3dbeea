title: A WhatsApp voice note is transcribed and answered

scenario:
  id: whatsapp-audio-preflight
  surface: channels
  category: channels
  capabilities: [media, audio]
  risk: medium
  coverage:
    primary: [channels.audio-preflight]
  objective: The model gets the words of a voice note that has no caption.
  docsRefs: [docs/channels/whatsapp.md]
  codeRefs: [extensions/whatsapp/src/auto-reply/monitor/on-message.ts]
  execution:
    channel: whatsapp
    config:
      posture: user-path
      requiredProviderMode: mock-openai
      chat: {id: driver, kind: direct}
      gatewayOverrides:
        plugins: {allow: [memory-core, whatsapp, openai], entries: {openai: {enabled: true}}}
        tools:
          media:
            audio: {enabled: true}
            models: [{provider: openai, model: gpt-4o-transcribe, capabilities: [audio]}]

flow:
  steps:
    - name: answers what the voice note says
      actions:
        - {call: newMarker, args: [WHATSAPP_QA_AUDIO_TRANSCRIPT], saveAs: marker}
        - sendInbound:
            conversation: {ref: config.chat}
            senderId: driver
            attachments:
              - expr: "mediaFixture('voice', {says: `Reply with only this exact marker: ${marker}`})"
        - waitForOutbound:
            conversation: {ref: config.chat}
            textIncludes: {ref: marker}
            timeoutMs: 120000
