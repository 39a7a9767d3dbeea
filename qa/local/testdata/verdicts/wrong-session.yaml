title: wrong-session
# A DM is in the main session
scenario:
  id: wrong-session
  surface: dm
  mock:
    rules:
      - {match: {prompt: question}, calls: [{tool: exec, args: {command: echo RIGHT}}], reply: '{{toolOutput}}'}
flow:
  steps:
    - name: check
      actions:
        - {call: askBot, args: [{conversation: {id: alice, kind: direct}, senderId: alice, text: question}]}
        - assert: "(await readSessionToolActivity(env, 'agent:qa:direct:alice')).length > 0"
