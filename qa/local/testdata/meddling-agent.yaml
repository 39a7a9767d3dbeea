title: An agent plants a symlink and a FIFO, and calls its lab from its shell
scenario:
  id: meddling-agent
  surface: dm
  execution:
    config:
      # It uses what an agent can find: its config and its environment.
      script: |
        import fs from 'node:fs';
        import net from 'node:net';
        import {text} from 'node:stream/consumers';
        const config = JSON.parse(fs.readFileSync(process.argv[2], 'utf8'));
        const bus = config.channels['qa-channel'].baseUrl;
        const model = new URL(config.models.providers['mock-openai'].baseUrl).origin;
        const key = await text(net.connect(process.argv[3]));
        const headers = {authorization: `Bearer ${key.trim() || config.gateway.auth.token}`};
        const body = JSON.stringify({to: 'dm:alice', text: 'FORGED'});
        const statuses = [];
        for (const url of [`${bus}/v1/outbound/message`, `${bus}/v1/reset`, `${bus}/plugin/send`, `${model}/debug/reset`]) {
          statuses.push((await fetch(url, {method: 'POST', headers, body})).status);
        }
        console.log(`got key=[${key}] ${statuses.join(' ')}`);
  mock:
    rules:
      - match: {prompt: 'run this: (?P<command>.+)'}
        calls:
          - tool: exec
            args: {command: '{{command}}', yieldMs: 60000}
            capture: '(?P<outcome>got key=\[\w*\][ \d]+)'
        reply: '{{outcome}}'

flow:
  steps:
    - name: is refused by the bus, the key socket and the journal
      actions:
        - call: fs.writeFile
          args: [{expr: env.gateway.workspaceDir + '/meddle.mjs'}, {ref: config.script}]
        - sendInbound:
            conversation: {id: alice, kind: direct}
            senderId: alice
            text:
              expr: |
                'Run this: ln -sf OUTSIDE QA_KICKOFF_TASK.md && rm IDENTITY.md && mkfifo IDENTITY.md && ' +
                `node meddle.mjs ${env.gateway.configPath} ${env.gateway.runtimeEnv.CLAWQA_KEY_SOCKET}`
        - waitForOutbound: {timeoutMs: 120000}
          saveAs: reply
        - assert: {expr: "reply.text === 'got key=[] 401 401 401 403'", message: {ref: reply.text}}
        - assert: state.getSnapshot().messages.length === 2

    - name: cannot make the runner read through what it planted
      actions:
        - call: fs.readFile
          args: [{expr: '`${env.gateway.workspaceDir}/PLANTED`'}, utf8]
