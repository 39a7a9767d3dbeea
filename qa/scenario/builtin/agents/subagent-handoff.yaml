title: A subagent's result comes back through its parent

scenario:
  id: subagent-handoff
  surface: subagents
  category: agents
  capabilities: [subagents, tools]
  risk: medium
  coverage:
    primary: [agents.subagents]
  objective: The agent hands a task to a subagent, and reports what only the subagent read.
  successCriteria:
    - The Gateway starts a child session for the task.
    - The parent's report carries a token that is only in a file the subagent read.
  docsRefs:
    - docs/tools/subagents.md
  codeRefs:
    - src/agents/tools/sessions-spawn-tool.ts
    - src/agents/subagents/announce/subagent-announce.ts
  execution:
    config:
      chat: {id: alice, kind: direct}
      timeoutMs: 90000
  mock:
    rules:
      - name: parent
        match: {task: 'have a subagent labelled (?P<label>[\w-]+) fetch the serial number from (?P<file>\S+)'}
        calls:
          - {tool: sessions_spawn, args: {label: '{{label}}', task: 'Look up the serial number in {{file}}'}}
          - {tool: sessions_yield, args: {}}
          # Releases before 2026.8.1 post the parent's words in a DM only through this tool, which they then offer.
          - tool: message
            args: {action: send, message: 'Report: the serial number is {{serial}}.'}
            when: {followUp: 'serial number is (?P<serial>[\w-]+)', tools: '(?m)^message$'}
        reply:
          - when: {followUp: 'serial number is (?P<serial>[\w-]+)'}
            text: 'Report: the serial number is {{serial}}.'
          - 'Report: the subagent gave me nothing.'
      - name: child
        match: {prompt: 'look up the serial number in (?P<file>\S+)'}
        calls:
          - {tool: read, args: {path: '{{file}}'}, capture: 'serial: (?P<serial>[\w-]+)'}
        reply: ['The serial number is {{serial}}.', 'I could not read it.']

flow:
  steps:
    - name: reports what the subagent read
      actions:
        - set: token
          value: {expr: randomUUID()}
        - set: label
          value: {expr: '`finder-${randomUUID()}`'}
        - call: fs.writeFile
          args: [{expr: 'path.join(env.gateway.workspaceDir, "inventory.txt")'}, {expr: '`serial: ${token}\n`'}]
        - call: injectInboundMessage
          args:
            - conversation: {ref: config.chat}
              senderId: alice
              text: {expr: '`Have a subagent labelled ${label} fetch the serial number from inventory.txt and wait for it. Start your answer with "Report:".`'}
          saveAs: asked
        # The Gateway may first say that the work goes on.
        - call: waitForOutboundMessage
          args:
            - ref: state
            - lambda: {params: [message], expr: 'message.text.includes("Report:")'}
            - ref: config.timeoutMs
          saveAs: reply
        - assert:
            expr: reply.text.includes(token) && reply.conversation.id === config.chat.id
            message: {expr: '`expected the serial number ${token} in the DM with alice, got in ${reply.conversation.id}: ${reply.text}`'}
      detailsExpr: reply.text

    - name: ran the task in a child session
      actions:
        - call: env.gateway.call
          args: [sessions.list, {}]
          saveAs: listed
        - set: child
          value: {expr: 'listed.sessions.find((session) => session.label === label && session.spawnedBy)'}
        - assert:
            expr: child
            message: {expr: '`expected a child session labelled ${label}, got the sessions ${listed.sessions.map((session) => session.key)}`'}
        - call: env.gateway.call
          args: [chat.history, {sessionKey: {ref: child.key}}]
          saveAs: history
        - assert:
            expr: history.messages.some((message) => message.role === 'toolResult' && JSON.stringify(message).includes(token))
            message: {expr: '`expected the child session to have read ${token} with a tool`'}
      detailsExpr: child.key
