title: A reply arrives exactly as the model wrote it

scenario:
  id: reply-arrives-whole
  surface: dm
  category: channels
  capabilities: [direct-messages, reply-delivery]
  risk: high
  coverage:
    primary: [channels.delivery]
  objective: Nothing between the user, the model and the chat cuts, changes or repeats a text.
  successCriteria:
    - A short text, and a long one of many lines and scripts, come back unchanged and once.
    - A picture in a reply arrives once.
  docsRefs: [docs/concepts/messages.md]
  codeRefs: [src/auto-reply/reply/dispatch-from-config.ts]
  execution:
    channel: qa-channel
    config:
      requiredCapabilities: [default-config]
      chat: {id: alice, kind: direct}
      line: 'Grüße, привет, 你好, مرحبا, שלום, नमस्ते 👋🏽 costs $49.50 & is **bold**'
  mock:
    rules:
      - match: {prompt: '(?s)repeat from BEGIN (?P<text>.+) to END'}
        reply: '{{text}}'
      - match: {prompt: 'send me (?P<file>/\S+\.png)'}
        reply: "Here it is.\nMEDIA:{{file}}"

flow:
  steps:
    - name: repeats a short text and a long one
      actions:
        - forEach:
            items:
              expr: >-
                [`Order ${newMarker('N')} has left. See https://example.com/track?id=7`,
                `# ${newMarker('N')}\n\n${Array.from({length: 80}, (_, i) => `${i + 1}. ${config.line}`).join('\n')}\n\nThat is all.`]
            item: text
            actions:
              - call: resetTransport
              - call: askBot
                args: [{conversation: {ref: config.chat}, senderId: alice, text: {expr: '`Repeat from BEGIN ${text} to END`'}}]
                saveAs: reply
              - assert:
                  expr: reply.text === text
                  message: {expr: '`expected the ${text.length} characters that were sent, got ${reply.text.length}: ${reply.text}`'}
              - {call: waitForNoTransportOutbound, args: [{ref: state}, 100, {sinceIndex: 1}]}

    - name: sends a picture
      actions:
        - call: resetTransport
        - set: file
          value: {expr: 'path.join(env.gateway.workspaceDir, "picture.png")'}
        - call: fs.writeFile
          args: [{ref: file}, {expr: 'Buffer.from(imageUnderstandingValidPngBase64, "base64")'}]
        - call: askBot
          args: [{conversation: {ref: config.chat}, senderId: alice, text: {expr: '`Send me ${file}`'}}]
        - set: pictures
          value: {expr: 'readTransportTranscript(state, {direction: "outbound"}).flatMap((message) => message.attachments ?? [])'}
        - assert:
            expr: pictures.length === 1 && pictures[0].mimeType.startsWith('image/')
            message: {expr: '`expected one picture, got ${pictures.length} files`'}
