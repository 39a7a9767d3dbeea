title: A direct message is answered
scenario:
  id: direct
  surface: dm
  mock: {rules: [{match: {prompt: help}, reply: Hello there}]}
flow:
  steps:
    - name: the bot answers
      actions:
        - sendInbound: {conversation: {id: alice, kind: direct}, senderId: alice, text: help}
        - waitForOutbound: {textIncludes: Hello there, timeoutMs: 60000}
