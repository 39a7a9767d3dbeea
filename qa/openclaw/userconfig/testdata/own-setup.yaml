title: The Gateway runs with the user's agent, workspace, plugin and policies

scenario:
  id: own-setup
  surface: dm
  mock:
    rules:
      - match: {prompt: '(?s).*repeat (?P<token>[\w-]+)'}
        reply: 'Heard {{token}}.'

flow:
  steps:
    - name: ignores a stranger
      actions:
        - call: injectInboundMessage
          args: [{conversation: {id: mallory, kind: direct}, senderId: mallory, text: Repeat stranger}]
        - call: waitForNoTransportOutbound
          args: [{ref: state}, 500]
    - name: answers a listed sender in a listed room, with no mention
      actions:
        - call: injectInboundMessage
          args: [{conversation: {id: '-1001234', kind: group}, senderId: '123456789', text: Repeat listed}]
        - call: waitForOutboundMessage
          args: [{ref: state}, {lambda: {params: [message], expr: message.text.includes('Heard listed')}}, 180000]
    - name: the bound agent answered, from the user's workspace
      actions:
        - assert: (await env.gateway.call('sessions.list', {})).sessions.some((session) => session.key.startsWith('agent:skipper:qa-channel:'))
        - assert: JSON.stringify(await fetchJson(`${env.mock.baseUrl}/debug/requests`)).includes('ANCHOR-RULE')
        - assert: (await readSkillStatus(env)).some((skill) => skill.name === 'tide-tables')
    - name: the plugin has its config, but for the secret
      actions:
        - set: given
          value: {expr: "await env.gateway.call('harbour.config', {})"}
        - assert: given.port === 'Brest' && given.apiKey === 'stripped-by-clawqa'
        - assert: "!JSON.stringify(env.cfg).includes('MARK' + 'ER')"
