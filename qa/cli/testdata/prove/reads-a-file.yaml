title: reads-a-file
# Only a tool's result can give the reply
scenario:
  id: reads-a-file
  surface: dm
  mock:
    rules:
      - {match: {prompt: question}, calls: [{tool: read, args: {path: NOTE.md}, capture: 'code (?P<code>\d+)'}], reply: 'It is {{code}}.'}
flow:
  steps:
    - name: check
      actions:
        - call: fs.writeFile
          args: [{expr: "path.join(env.gateway.workspaceDir, 'NOTE.md')"}, code 4711]
        - sendInbound: {conversation: {id: alice, kind: direct}, senderId: alice, text: question}
        - waitForOutbound: {textIncludes: '4711', timeoutMs: 90000}
