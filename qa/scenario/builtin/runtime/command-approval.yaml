title: A command waits for its approval

scenario:
  id: command-approval
  surface: runtime
  category: runtime
  capabilities: [tools, approvals]
  risk: high
  coverage:
    primary: [runtime.exec-approval]
  objective: A shell command that needs approval runs only after the owner has given it in the chat.
  successCriteria:
    - The chat is asked, and until it answers the command has not run.
    - After /approve it has.
  docsRefs: [docs/tools/exec-approvals.md]
  codeRefs: [src/agents/bash-tools.exec.ts]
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
      chat: {id: alice, kind: direct}
  mock:
    rules:
      - match: {task: 'please touch (?P<file>\S+)'}
        calls: [{tool: exec, args: {command: 'touch {{file}}'}}]
        reply: I have asked for it.
      # Some releases tell the model of the finished command in a turn of its own.
      - match: {task: 'exec|command'}
        reply: The command has finished.

flow:
  steps:
    - name: holds the command back
      actions:
        - set: file
          value: {expr: 'path.join(env.gateway.workspaceDir, newMarker("approved"))'}
        - set: hasRun
          value: {lambda: {async: true, expr: 'await fs.access(file).then(() => true, () => false)'}}
        - sendInbound: {conversation: {ref: config.chat}, senderId: alice, text: {expr: '`Please touch ${file}`'}}
        - call: waitForOutboundMessage
          args: [{ref: state}, {lambda: {params: [message], expr: 'message.text.length > 0'}}, 90000]
        - assert:
            expr: '!(await hasRun())'
            message: expected the command to wait for an approval, and it has run
        - waitForOutbound: {conversation: {ref: config.chat}, textIncludes: /approve, timeoutMs: 30000}
          saveAs: request
        - set: id
          value: {expr: 'request.text.match(/\/approve ([0-9a-f-]{8,})/)?.[1]'}
        - assert:
            expr: id
            message: {expr: '`expected the request to say how to approve it, got: ${request.text}`'}
      detailsExpr: request.text

    - name: runs it once it is approved
      actions:
        - sendInbound: {conversation: {ref: config.chat}, senderId: alice, text: {expr: '`/approve ${id} allow-once`'}, overlap: true}
        - call: waitForCondition
          args: [{ref: hasRun}, 60000]
      detailsExpr: formatTransportTranscript(state)
