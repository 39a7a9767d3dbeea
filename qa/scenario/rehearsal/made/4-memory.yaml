title: A saved memory is still found

scenario:
  id: memory
  surface: upgrade
  execution:
    config:
      chat: {id: alice, kind: direct}
  mock:
    rules:
      - match: {prompt: 'what is the locker code'}
        calls:
          - {tool: memory_search, args: {query: locker code}, capture: 'locker code is (?P<code>\w+)'}
        reply: ['The locker code is {{code}}.', 'Not found: {{toolExcerpt}}']

flow:
  beforeUpgrade:
    - name: saves a memory
      actions:
        - {set: code, value: {expr: "newMarker('CODE')"}}
        - {set: dir, value: {expr: "path.join(env.gateway.workspaceDir, 'memory')"}}
        - {call: fs.mkdir, args: [{ref: dir}, {recursive: true}]}
        - {call: fs.writeFile, args: [{expr: "path.join(dir, 'locker.md')"}, {expr: '`The locker code is ${code}\n`'}]}
    - &found
      name: finds the memory
      actions:
        # A Gateway may index in the background, and find nothing until it has.
        - {set: reply, value: {text: ''}}
        - forEach:
            items: [0, 1000, 3000, 6000]
            item: delayMs
            actions:
              - if:
                  expr: '!reply.text.includes(code)'
                  then:
                    - {call: sleep, args: [{ref: delayMs}]}
                    - call: askBot
                      args: [{conversation: {ref: config.chat}, senderId: alice, text: 'Search your memory: what is the locker code?'}]
                      saveAs: reply
        - assert:
            expr: reply.text.includes(code)
            message: {expr: '`memory_search does not find the memory; the bot said: ${reply.text}`'}
  afterUpgrade: [*found]
  afterRollback: [*found]
