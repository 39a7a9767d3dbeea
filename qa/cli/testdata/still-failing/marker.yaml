title: A check that is known to fail, on a reply that differs in every run
scenario:
  id: known-failure
  surface: dm
  mock: {rules: [{match: {prompt: 'echo (?P<marker>\S+)'}, reply: 'Heard {{marker}}'}]}
flow:
  steps:
    - name: the bot shouts the marker
      actions:
        - sendInbound: {conversation: {id: alice, kind: direct}, senderId: alice, text: {expr: "'echo M-' + Math.random().toString(36).slice(2, 10)"}}
        - waitForOutbound: {textIncludes: Heard, timeoutMs: 60000}
          saveAs: reply
        - assert:
            expr: reply.text.endsWith('!')
            message: {expr: "`at ${new Date().toISOString()} the bot only said ${reply.text}`"}
