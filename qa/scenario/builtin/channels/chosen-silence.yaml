title: The model's chosen silence posts nothing

scenario:
  id: chosen-silence
  surface: channel
  category: channels
  capabilities: [rooms, silent-reply]
  risk: high
  coverage:
    primary: [channels.silence]
  objective: In a room that needs no mention, the model may stay out of the chatter.
  successCriteria:
    - The model gets the chatter and answers NO_REPLY, and the room gets no message.
    - The next question is answered.
  docsRefs: [docs/concepts/messages.md]
  codeRefs: [src/auto-reply/tokens.ts]
  # The pack's scenarios with this patch and this policy share a Gateway.
  gatewayConfigPatch:
    session: {dmScope: per-channel-peer}
    agents: {defaults: {silentReply: {group: allow}}}
    commands: {ownerAllowFrom: [alice]}
    tools: {exec: {security: allowlist, ask: always}}
    approvals: {exec: {enabled: true, mode: session}}
  execution:
    channel: qa-channel
    transportPolicy: {senderAllowlist: [alice, bob]}
    config:
      requiredCapabilities: [default-config]
      room: {id: open-room, kind: group}
  mock:
    rules:
      - match: {task: lunch}
        reply: NO_REPLY

flow:
  steps:
    - name: stays out of the chatter
      actions:
        - sendInbound: {conversation: {ref: config.room}, senderId: alice, text: 'Bob, shall we have lunch?'}
        - {call: waitForNoTransportOutbound, args: [{ref: state}, 300]}
        - assert:
            expr: '(await fetchJson(`${env.mock.baseUrl}/debug/requests`)).some((request) => request.reply === "NO_REPLY")'
            message: expected the model to be asked, since the room needs no mention

    - name: answers the next question
      actions:
        - call: askForMarker
          args: [{conversation: {ref: config.room}, senderId: alice}]
