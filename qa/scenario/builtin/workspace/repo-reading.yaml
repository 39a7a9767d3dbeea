title: The agent explores the repository

scenario:
  id: repo-reading
  surface: workspace
  category: workspace
  capabilities: [repo-reading, tools]
  risk: low
  coverage:
    primary: [workspace.repo-reading]
  objective: The agent's file tools reach the repository that is linked into its workspace.
  successCriteria:
    - The agent lists the entries that the repository really has.
    - The agent reads the project's manifest and shows what it really says.
  docsRefs:
    - docs/concepts/agent-workspace.md
    - docs/tools/index.md
  codeRefs:
    - src/agents/agent-tools.read.ts
    - src/agents/sessions/tools/read.ts
  execution:
    config:
      chat: {id: alice, kind: direct}
      # The first that the repository has is read.
      manifests: [package.json, go.mod, pyproject.toml, Cargo.toml, README.md]
      timeoutMs: 90000
  mock:
    rules:
      - match: {prompt: 'list everything in (?P<directory>\S+)'}
        calls:
          # Releases before 2026.9.3 have no tool that only lists.
          - {tool: ls, args: {path: '{{directory}}'}, when: &canList {tools: '(?m)^(ls|tool_call)$'}}
          - {tool: exec, args: {command: 'ls {{directory}}'}, when: {not: *canList}}
        reply: '{{toolOutput}}'
      - match: {prompt: 'show me the text of (?P<file>\S+)'}
        calls:
          - {tool: read, args: {path: '{{file}}', limit: 20}}
        reply: '{{toolOutput}}'

flow:
  steps:
    - name: lists the repository
      actions:
        - set: entries
          value: {expr: '(await fs.readdir(env.repoRoot)).filter((name) => !name.startsWith("."))'}
        - call: injectInboundMessage
          args:
            - conversation: {ref: config.chat}
              senderId: alice
              text: List everything in repo/
          saveAs: asked
        - &awaitReply
          call: waitForOutboundMessage
          args:
            - ref: state
            - lambda: {params: [message], expr: message.timestamp > asked.timestamp}
            - ref: config.timeoutMs
          saveAs: reply
        - assert:
            expr: entries.length > 0 && entries.every((name) => reply.text.includes(name))
            message: {expr: '`expected the listing to have ${entries.join(", ")}, got: ${reply.text}`'}

    - name: reads the manifest
      actions:
        - set: manifest
          value: {expr: 'config.manifests.find((name) => entries.includes(name))'}
        - assert:
            expr: manifest
            message: {expr: '`expected the repository to have one of ${config.manifests.join(", ")}`'}
        - set: words
          value: {expr: '(await fs.readFile(path.join(env.repoRoot, manifest), "utf8")).split("\n", 10).join(" ").match(/[a-z]{4,}/gi)'}
        - call: injectInboundMessage
          args:
            - conversation: {ref: config.chat}
              senderId: alice
              text: {expr: '`Show me the text of repo/${manifest}`'}
          saveAs: asked
        - *awaitReply
        - assert:
            expr: reply.toolCalls?.some((call) => call.name === 'read')
            message: {expr: '`expected the read tool to run, got the tool calls ${JSON.stringify(reply.toolCalls ?? [])}`'}
        - assert:
            expr: words.every((word) => reply.text.includes(word))
            message: {expr: '`expected the first lines of ${manifest}, with the words ${words.join(" ")}, got: ${reply.text}`'}
      detailsExpr: manifest
