title: A spoken mention counts in a WhatsApp group

scenario:
  id: whatsapp-group-audio-gating
  surface: channels
  category: channels
  capabilities: [media, audio, mention-gating]
  risk: medium
  coverage:
    primary: [channels.audio-preflight]
  objective: A voice note is answered only if its transcript mentions the bot.
  docsRefs: [docs/channels/whatsapp.md]
  codeRefs: [extensions/whatsapp/src/auto-reply/monitor/on-message.ts]
  execution:
    channel: whatsapp
    config:
      posture: user-path
      requiredProviderMode: mock-openai
      requiredCapabilities: [rooms]
      chat: {id: qa-group, kind: group}
      gatewayOverrides:
        plugins: {allow: [memory-core, whatsapp, openai], entries: {openai: {enabled: true}}}
        tools:
          media:
            audio: {enabled: true}
            models: [{provider: openai, model: gpt-4o-transcribe, capabilities: [audio]}]

flow:
  steps:
    - name: ignores a voice note with no mention
      actions:
        - {call: newMarker, args: [WHATSAPP_QA_GROUP_AUDIO_QUIET], saveAs: marker}
        - sendInbound:
            conversation: {ref: config.chat}
            senderId: driver
            attachments:
              - expr: "mediaFixture('voice', {says: `Reply with only this exact marker: ${marker}`})"
        - call: waitForNoTransportOutbound
          args: [{ref: state}, 5000, {maxReactions: 0}]

    - name: answers one that says the mention word
      actions:
        - {call: newMarker, args: [WHATSAPP_QA_GROUP_AUDIO_TRANSCRIPT], saveAs: marker}
        - sendInbound:
            conversation: {ref: config.chat}
            senderId: driver
            attachments:
              - expr: "mediaFixture('voice', {says: `openclawqa Reply with only this exact marker: ${marker}`})"
        - waitForOutbound:
            conversation: {ref: config.chat}
            textIncludes: {ref: marker}
            timeoutMs: 120000
