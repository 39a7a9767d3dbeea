title: Two agents answer one WhatsApp mention

scenario:
  id: whatsapp-broadcast-group-fanout
  surface: channels
  category: channels
  capabilities: [broadcast]
  risk: medium
  coverage:
    primary: [channels.broadcast-groups]
  objective: A broadcast group gives one message to each of its agents.
  docsRefs: [docs/channels/broadcast-groups.md]
  codeRefs: [extensions/whatsapp/src/auto-reply/monitor/broadcast.ts]
  execution:
    channel: whatsapp
    config:
      posture: user-path
      requiredProviderMode: mock-openai
      requiredCapabilities: [rooms]
      chat: {id: qa-group, kind: group}
      gatewayOverrides:
        channels: {whatsapp: {accounts: {sut: {dmPolicy: open, allowFrom: ['*']}}}}
        broadcast: {strategy: sequential, $group: [qa, qa-second]}
        bindings: [{agentId: qa, match: {channel: whatsapp, accountId: sut}}]
        agents:
          ownership: explicit
          defaults: {systemAgent: {agentId: qa}}
          entries: {qa-second: {identity: {name: Second}}}
  mock:
    rules:
      - match: {task: 'broadcast fanout check (?P<token>\w+)', input: 'Runtime: [^\n]*\bagent=(?P<agent>[\w-]+)'}
        reply: '{{token}} from {{agent}}.'

flow:
  steps:
    # A new agent's first session starts upkeep that holds a lock. On a busy machine its first turn gives up on that lock.
    - name: opens the second agent's store
      actions:
        - call: env.gateway.call
          args: [sessions.create, {agentId: qa-second, key: 'agent:qa-second:first'}, {timeoutMs: 120000}]
        - call: env.gateway.call
          args: [sessions.delete, {key: 'agent:qa-second:first'}, {timeoutMs: 120000}]

    - name: gets an answer from each agent
      actions:
        - {call: newMarker, args: [WHATSAPP_QA_BROADCAST_TOKEN], saveAs: marker}
        - sendInbound:
            conversation: {ref: config.chat}
            senderId: driver
            text: {expr: '`@openclaw broadcast fanout check ${marker}`'}
        - waitForOutbound:
            conversation: {ref: config.chat}
            textIncludes: {expr: '`${marker} from qa.`'}
            timeoutMs: 120000
          saveAs: one
        - waitForOutbound:
            conversation: {ref: config.chat}
            textIncludes: {expr: '`${marker} from qa-second.`'}
            timeoutMs: 120000
          saveAs: other
        - assert:
            expr: one.id !== other.id
            message: expected a message from each agent
