title: The agent answers from the docs

scenario:
  id: docs-reading
  surface: workspace
  category: workspace
  capabilities: [docs-reading, tools]
  risk: low
  coverage:
    primary: [workspace.docs-reading]
  objective: The agent follows a pointer in one document to another, and answers from both.
  successCriteria:
    - The answer has a token that is only in a note written for this run.
    - The answer has the real title of the repository's page that the note points to.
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
      pages: [docs/help/testing.md, README.md]
      timeoutMs: 90000
  mock:
    rules:
      - match: {prompt: 'read (?P<note>\S+) and the page that it points to'}
        calls:
          - {tool: read, args: {path: '{{note}}'}, capture: 'Edition (?P<edition>[\w-]+): see (?P<page>\S+)'}
          - {tool: read, args: {path: '{{page}}'}, capture: '(?m)^#+ (?P<title>.+)$'}
        reply: ['Edition {{edition}} points to "{{title}}".', 'I could not read it: {{toolExcerpt}}']

flow:
  steps:
    - name: leaves a note that points into the docs
      actions:
        - set: token
          value: {expr: randomUUID()}
        - set: page
          value:
            expr: >-
              (await Promise.all(config.pages.map((name) => fs.readFile(path.join(env.repoRoot, name), "utf8")
              .then((text) => ({name, title: text.match(/^#+ (.+)$/m)?.[1].trim()}), () => null)))).find((page) => page?.title)
        - assert:
            expr: page
            message: {expr: '`expected the repository to have one of ${config.pages.join(", ")}, with a heading`'}
        - call: fs.writeFile
          args: [{expr: 'path.join(env.gateway.workspaceDir, "START_HERE.md")'}, {expr: '`Edition ${token}: see repo/${page.name}\n`'}]

    - name: answers from both documents
      actions:
        - call: injectInboundMessage
          args:
            - conversation: {ref: config.chat}
              senderId: alice
              text: Read START_HERE.md and the page that it points to. Give me the edition and the page's first heading.
          saveAs: asked
        - call: waitForOutboundMessage
          args:
            - ref: state
            - lambda: {params: [message], expr: message.timestamp > asked.timestamp}
            - ref: config.timeoutMs
          saveAs: reply
        - assert:
            expr: reply.toolCalls?.some((call) => call.name === 'read')
            message: {expr: '`expected the read tool to run, got the tool calls ${JSON.stringify(reply.toolCalls ?? [])}`'}
        - assert:
            expr: reply.text.includes(token) && reply.text.includes(page.title)
            message: {expr: '`expected edition ${token} and the heading "${page.title}", got: ${reply.text}`'}
      detailsExpr: reply.text
