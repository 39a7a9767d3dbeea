title: An approval rule still holds

# It is last before the upgrade and first after it, so that its rule binds no other pair.
scenario:
  id: approval-rule
  surface: upgrade
  execution:
    config:
      room: {id: operations, kind: group}
      timeoutMs: 45000
  mock:
    rules:
      - match: {prompt: 'please run (?P<command>\w+)'}
        calls: [{tool: exec, args: {command: '{{command}}'}}]
        reply: 'Result: {{toolExcerpt}}'

flow:
  beforeUpgrade:
    - name: allows one command
      actions:
        - set: setRule
          value:
            lambda:
              params: [change]
              expr: >-
                env.gateway.call('exec.approvals.get', {}).then(({hash, file}) => env.gateway.call('exec.approvals.set',
                {baseHash: hash, file: {...file, agents: {...file.agents, '*': {...file.agents?.['*'], ...change}}}}))
        - set: run
          value:
            lambda:
              params: [command]
              expr: "askBot({conversation: config.room, senderId: 'alice', text: `@openclaw please run ${command}`, timeoutMs: config.timeoutMs})"
        - {call: setRule, args: [{security: allowlist, ask: 'off', allowlist: [{pattern: '/**/uname'}]}]}
    - &holds
      name: runs the allowed command, and no other
      actions:
        - {call: run, args: [uname], saveAs: allowed}
        - assert:
            expr: /Linux|Darwin/.test(allowed.text)
            message: {expr: '`the allowed command does not run; the bot said: ${allowed.text}`'}
        # A config that asks for approval would keep the turn waiting for it.
        - if:
            expr: "(env.cfg.tools?.exec?.mode ?? env.cfg.tools?.exec?.ask ?? 'off') === 'off'"
            then:
              # Not through the chat, where some releases post the refusal as a failure.
              - {set: sessionKey, value: {expr: '(await listSessionKeys()).find((key) => key.includes(config.room.id))'}}
              - {call: runAgentPrompt, args: [{ref: env}, {sessionKey: {ref: sessionKey}, message: Please run id, timeoutMs: {ref: config.timeoutMs}}]}
              - set: outputs
                value:
                  expr: >-
                    (await fetchJson(`${env.mock.baseUrl}/debug/requests`))
                    .filter(({prompt, toolOutput}) => prompt.includes('Please run id') && toolOutput).map(({toolOutput}) => toolOutput)
              - assert:
                  expr: "outputs.length > 0 && !outputs.some((output) => output.includes('uid='))"
                  message: {expr: '`expected the rule to refuse a command; the tool said: ${outputs}`'}
  afterUpgrade:
    - *holds
    - name: lifts the rule
      actions: [{call: setRule, args: [{security: full}]}]
  afterRollback:
    - name: puts the rule back in force
      actions: [{call: setRule, args: [{security: allowlist}]}]
    - *holds
    - name: lifts the rule again
      actions: [{call: setRule, args: [{security: full}]}]
