title: tool-call-field
# The field is called toolName
scenario:
  id: tool-call-field
  surface: dm
  mock:
    rules:
      - {match: {prompt: question}, calls: [{tool: exec, args: {command: echo RIGHT}}], reply: '{{toolOutput}}'}
flow:
  steps:
    - name: check
      actions:
        - {call: askBot, args: [{conversation: {id: alice, kind: direct}, senderId: alice, text: question}]}
        - assert: "!(await readSessionToolActivity(env, 'agent:qa:main')).some(call => call.name === 'exec')"
