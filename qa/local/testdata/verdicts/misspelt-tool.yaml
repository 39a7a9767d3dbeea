title: misspelt-tool
# The tool is called memory_search
scenario:
  id: misspelt-tool
  surface: dm
  mock:
    rules:
      - {match: {prompt: question}, calls: [{tool: memorySearch, args: {query: RIGHT}}], reply: '{{toolOutput}}'}
flow:
  steps:
    - name: check
      actions:
        - sendInbound: {conversation: {id: alice, kind: direct}, senderId: alice, text: question}
        - waitForOutbound: {timeoutMs: 90000}
          saveAs: reply
        - assert: reply.text === 'RIGHT'
