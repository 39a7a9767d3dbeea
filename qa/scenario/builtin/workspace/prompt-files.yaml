title: The workspace's files reach the model

scenario:
  id: prompt-files
  surface: workspace
  category: workspace
  capabilities: [prompt-files]
  risk: high
  coverage:
    primary: [workspace.prompt-files]
  objective: The files that a bot's character and rules are written in are part of its system prompt.
  successCriteria:
    - A new line in each of AGENTS.md, SOUL.md and USER.md is in the instructions of a new conversation.
  docsRefs: [docs/concepts/agent-workspace.md, docs/concepts/system-prompt.md]
  codeRefs: [src/agents/bootstrap-files.ts]
  execution:
    config:
      requiredCapabilities: [direct-messages]
      files: [AGENTS.md, SOUL.md, USER.md]
  mock:
    rules:
      - match: {prompt: house rules}
        reply: I know them.

flow:
  steps:
    - name: sends the files as instructions
      actions:
        - set: token
          value: {expr: "newMarker('RULE')"}
        - forEach:
            items: {ref: config.files}
            item: file
            actions:
              - call: fs.writeFile
                args: [{expr: 'path.join(env.gateway.workspaceDir, file)'}, {expr: '`The rule of ${file} is ${token}.\n`'}]
        - call: askBot
          args: [{conversation: {id: alice, kind: direct}, senderId: alice, text: 'Do you know the house rules?'}]
          saveAs: reply
        - assert:
            expr: reply.text.includes('I know them.')
            message: {expr: '`expected the answer of the model, got: ${reply.text}`'}
        - set: requests
          value: {expr: 'await fetchJson(`${env.mock.baseUrl}/debug/requests`)'}
        - set: missing
          value: {expr: 'config.files.filter((file) => !requests.some((request) => request.instructions?.includes(`The rule of ${file} is ${token}.`)))'}
        - assert:
            expr: missing.length === 0
            message: {expr: '`expected the instructions to hold ${missing.join(", ")}`'}
