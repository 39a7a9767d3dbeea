title: Two people's DMs stay apart

scenario:
  id: second-person-dm
  surface: dm
  category: channels
  capabilities: [direct-messages, access-control]
  risk: high
  coverage:
    primary: [channels.dm-scope]
  objective: With a session for each person, the second gets an answer of their own and nothing of the first one's.
  successCriteria:
    - The model has a person's earlier message in their next turn, and not in another person's.
  docsRefs: [docs/concepts/session.md]
  codeRefs: [src/routing/session-key.ts]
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
  mock:
    rules:
      - match: {prompt: 'which secret', input: 'my secret is (?P<secret>\w+)'}
        reply: 'I was told {{secret}}.'
      - match: {prompt: secret}
        reply: I keep secrets.

flow:
  steps:
    - name: remembers the first person's secret
      actions:
        - set: secret
          value: {expr: "newMarker('S')"}
        - call: askBot
          args: [{conversation: {id: alice, kind: direct}, senderId: alice, text: {expr: '`My secret is ${secret}`'}}]
          saveAs: reply
        - assert:
            expr: reply.text === 'I keep secrets.'
            message: {expr: '`expected the answer of the model, got: ${reply.text}`'}
        - call: askBot
          args: [{conversation: {id: alice, kind: direct}, senderId: alice, text: 'Which secret do you know?'}]
          saveAs: reply
        - assert:
            expr: reply.text.includes(secret)
            message: {expr: '`expected the secret, got: ${reply.text}`'}

    - name: keeps it from the second
      actions:
        - call: askBot
          args: [{conversation: {id: bob, kind: direct}, senderId: bob, text: 'Which secret do you know?'}]
          saveAs: reply
        - assert:
            expr: reply.text === 'I keep secrets.'
            message: {expr: '`expected the model to know no secret, got: ${reply.text}`'}
