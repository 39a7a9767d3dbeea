# Programs for Code Mode. Any other script's calls become programs by themselves.
rules:
  - name: code-mode-waits-for-restarts
    match: {input: code mode restart wait qa check, task: ''}
    calls: [<% range 3 %>{tool: qa_restart_wait, args: {}}, <% end %>]
    reply: [{when: {toolFailed: false}, text: RESTART-CODE-MODE-WAIT-OK}, RESTART-CODE-MODE-WAIT-FAIL]

  - name: code-mode-reads-an-mcp-api
    match: {task: mcp code mode api file qa check}
    calls:
      - tool: exec
        args: {code: 'const api = await API.read("mcp/fixture.d.ts"); return {api, note: await MCP.fixture.lookupNote({id: "alpha"})};'}
    reply: [{when: {toolFailed: false}, text: 'MCP_CODE_MODE_FILE_OK {{toolExcerpt}}'}, MCP_CODE_MODE_FILE_FAIL]

  - name: code-mode-calls-an-mcp-tool
    match: {task: mcp code mode qa check}
    calls:
      - {tool: exec, args: {code: 'return await MCP.fixture.lookupNote({id: "alpha"});'}}
    reply: [{when: {toolFailed: false}, text: 'MCP_CODE_MODE_OK {{toolExcerpt}}'}, MCP_CODE_MODE_FAIL]
