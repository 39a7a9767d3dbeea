title: A long streamed answer is two WhatsApp messages

scenario:
  id: whatsapp-stream-final-message-accounting
  surface: channels
  category: channels
  capabilities: [streaming]
  risk: medium
  coverage:
    primary: [channels.chunking]
  objective: An answer of some 5,600 characters arrives whole in two parts, with no preview and no repeat.
  docsRefs: [docs/channels/whatsapp.md]
  codeRefs: [extensions/whatsapp/src/auto-reply/deliver-reply.ts]
  execution:
    channel: whatsapp
    config:
      posture: user-path
      requiredProviderMode: mock-openai
      chat: {id: driver, kind: direct}
  mock:
    rules:
      - match: {task: 'long final QA check\. Fill 64 lines with: (?P<x>[a-z ]+ end)'}
        reply:
          chunks: 16
          text: "WHATSAPP-LONG-FINAL-BEGIN\n\
            {{x}}\n{{x}}\n{{x}}\n{{x}}\n{{x}}\n{{x}}\n{{x}}\n{{x}}\n\
            {{x}}\n{{x}}\n{{x}}\n{{x}}\n{{x}}\n{{x}}\n{{x}}\n{{x}}\n\
            {{x}}\n{{x}}\n{{x}}\n{{x}}\n{{x}}\n{{x}}\n{{x}}\n{{x}}\n\
            {{x}}\n{{x}}\n{{x}}\n{{x}}\n{{x}}\n{{x}}\n{{x}}\n{{x}}\n\
            {{x}}\n{{x}}\n{{x}}\n{{x}}\n{{x}}\n{{x}}\n{{x}}\n{{x}}\n\
            {{x}}\n{{x}}\n{{x}}\n{{x}}\n{{x}}\n{{x}}\n{{x}}\n{{x}}\n\
            {{x}}\n{{x}}\n{{x}}\n{{x}}\n{{x}}\n{{x}}\n{{x}}\n{{x}}\n\
            {{x}}\n{{x}}\n{{x}}\n{{x}}\n{{x}}\n{{x}}\n{{x}}\n{{x}}\n\
            WHATSAPP-LONG-FINAL-END"

flow:
  steps:
    - name: delivers both ends of the answer
      actions:
        - set: line
          value: {expr: "'filler '.repeat(12) + 'end'"}
        - sendInbound:
            conversation: {ref: config.chat}
            senderId: driver
            text: {expr: '`WhatsApp long final QA check. Fill 64 lines with: ${line}`'}
        - waitForOutbound:
            conversation: {ref: config.chat}
            textIncludes: 'WHATSAPP-LONG-FINAL-BEGIN'
            timeoutMs: 120000
          saveAs: begin
        - waitForOutbound:
            conversation: {ref: config.chat}
            textIncludes: 'WHATSAPP-LONG-FINAL-END'
            timeoutMs: 120000
          saveAs: end
        - assert:
            expr: begin.id !== end.id
            message: expected the answer to be split
        - assert:
            expr: (begin.text + end.text).replace(/\s/g, '') === `WHATSAPP-LONG-FINAL-BEGIN${line.repeat(64)}WHATSAPP-LONG-FINAL-END`.replace(/\s/g, '')
            message: expected the two parts to hold each of the 64 lines once

    - name: sends no third message
      actions:
        - call: waitForNoTransportOutbound
          args: [{ref: state}, 4000, {sinceIndex: 2}]
