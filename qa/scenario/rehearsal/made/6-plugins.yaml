title: The user's plugins keep working

scenario:
  id: plugins
  surface: upgrade

flow:
  beforeUpgrade:
    - name: calls each tool of the plugins
      actions:
        # A tool that needs arguments refuses, and then only has to stay.
        - set: works
          value:
            lambda:
              params: [name]
              expr: "env.gateway.call('tools.invoke', {name, args: {}}).then((answer) => answer.ok === true)"
        - {set: tools, value: {expr: listOwnPluginTools()}}
        - {set: working, value: []}
        - forEach:
            items: {ref: tools}
            item: tool
            actions:
              - if: {expr: works(tool), then: [{set: working, value: {expr: '[...working, tool]'}}]}
  afterUpgrade: &proof
    - name: has each tool, and those that worked still do
      actions:
        - {set: now, value: {expr: listOwnPluginTools()}}
        - {set: gone, value: {expr: 'tools.filter((tool) => !now.includes(tool))'}}
        - assert:
            expr: gone.length === 0
            message: {expr: '`these tools are gone: ${gone}`'}
        - forEach:
            items: {ref: working}
            item: tool
            actions:
              - assert:
                  expr: works(tool)
                  message: {expr: '`the tool ${tool} now fails`'}
  afterRollback: *proof
