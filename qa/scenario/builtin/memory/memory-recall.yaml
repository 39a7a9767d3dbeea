title: A saved fact is recalled in a new session

scenario:
  id: memory-recall
  surface: memory-tools
  category: memory
  capabilities: [memory, tools]
  risk: medium
  coverage:
    primary: [memory.recall]
  objective: A fact that the agent saves to memory is found by memory search after the session has been reset.
  successCriteria:
    - The fact is in a file under memory/ in the workspace.
    - In a new session the agent runs memory_search and answers with the fact.
    - Once the file is deleted, the search no longer finds it.
  docsRefs:
    - docs/concepts/memory.md
    - docs/concepts/memory-search.md
  codeRefs:
    - extensions/memory-core/src/tools.ts
  execution:
    config:
      chat: {id: alice, kind: direct}
      note: memory/locker.md
      timeoutMs: 120000
  mock:
    rules:
      - match: {prompt: 'save to (?P<note>\S+) that my locker code is (?P<code>[\w-]+)'}
        calls:
          - {tool: write, args: {path: '{{note}}', content: 'The locker code is {{code}}'}}
        reply: Saved.
      - match: {prompt: 'what is my locker code'}
        calls:
          - {tool: memory_search, args: {query: locker code}, capture: 'locker code is (?P<code>[\w-]+)'}
        reply: ['Your locker code is {{code}}.', 'My memory does not have it: {{toolExcerpt}}']

flow:
  steps:
    - name: saves a fact to memory
      actions:
        - set: token
          value: {expr: randomUUID()}
        - call: injectInboundMessage
          args:
            - conversation: {ref: config.chat}
              senderId: alice
              text: {expr: '`Save to ${config.note} that my locker code is ${token}`'}
          saveAs: asked
        - &awaitReply
          call: waitForOutboundMessage
          args:
            - ref: state
            - lambda: {params: [message], expr: message.timestamp > asked.timestamp}
            - ref: config.timeoutMs
          saveAs: reply
        - set: saved
          value: {expr: 'fs.readFile(path.join(env.gateway.workspaceDir, config.note), "utf8").catch(String)'}
        - assert:
            expr: saved.includes(token)
            message: {expr: '`expected ${config.note} to hold ${token}, got: ${saved}`'}

    - name: starts a new session
      actions:
        - call: injectInboundMessage
          args:
            - conversation: {ref: config.chat}
              senderId: alice
              text: /new
          saveAs: asked
        - *awaitReply
        - assert:
            expr: /new session/i.test(reply.text)
            message: {expr: '`expected the Gateway to confirm a new session, got: ${reply.text}`'}

    - name: recalls the fact by searching memory
      actions:
        - call: injectInboundMessage
          args:
            - conversation: {ref: config.chat}
              senderId: alice
              text: 'Search your memory: what is my locker code?'
          saveAs: asked
        - *awaitReply
        - assert:
            expr: reply.toolCalls?.some((call) => call.name === 'memory_search')
            message: {expr: '`expected the memory_search tool to run, got the tool calls ${JSON.stringify(reply.toolCalls ?? [])}`'}
        - assert:
            expr: reply.text.includes(token)
            message: {expr: '`expected the locker code ${token}, got: ${reply.text}`'}
      detailsExpr: reply.text

    # This also leaves the index clean, so that the lab can run another scenario.
    - name: forgets the fact when its file is deleted
      actions:
        - call: fs.rm
          args: [{expr: 'path.join(env.gateway.workspaceDir, path.dirname(config.note))'}, {recursive: true}]
        - call: waitForCondition
          args:
            - lambda:
                async: true
                expr: >-
                  env.gateway.call("tools.invoke", {name: "memory_search", args: {query: "locker code"}}, {timeoutMs: config.timeoutMs})
                  .then((answer) => answer.output?.details?.results?.every((hit) => !hit.snippet.includes(token)) || null)
            - ref: config.timeoutMs
            - 500
