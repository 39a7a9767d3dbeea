title: The qa-channel plugin in a real Gateway

# What the built-in scenarios leave out. It is one scenario so that it costs one boot.
scenario:
  id: qa-channel-plugin
  surface: qa-channel
  gatewayConfigPatch:
    tools: {alsoAllow: [message]}
    logging: {audit: {executionIdentity: true}}
    messages: {queue: {mode: collect, debounceMsByChannel: {qa-channel: 200}}}
    channels:
      qa-channel:
        groupPolicy: allowlist
        groupAllowFrom: [alice, bob]
        groups: {Read-Only: {tools: {allow: [read]}}}
  execution:
    config:
      dm: {id: alice, kind: direct}
      crew: {id: Crew, kind: group}
  mock:
    rules:
      - match: {prompt: 'describe the picture', image: true}
        reply: I see a picture.
      - match: {prompt: 'attach the note'}
        reply: "Here it is.\nMEDIA:./note.txt"
      - match: {prompt: 'send the note'}
        calls: [{tool: message, args: {action: send, message: By tool., media: note.txt}}]
        reply: Turn over.
      - match: {prompt: 'open a thread on (?P<id>[\w-]+)'}
        calls:
          - {tool: message, args: {action: thread-create, threadName: Plans}, capture: '(?P<thread>thread-[0-9a-f-]{36})'}
          - {tool: message, args: {action: thread-reply, threadId: '{{thread}}', message: Inside.}}
          - {tool: message, args: {action: react, emoji: tada}}
          - {tool: message, args: {action: reactions, messageId: '{{id}}'}, capture: '"emoji": "(?P<emoji>\w+)"'}
        reply: 'Turn over: {{emoji}}'
      - match: {prompt: 'search the other chat'}
        calls: [{tool: message, args: {action: search, query: picture, channelId: 'dm:alice'}}]
        reply: '{{toolOutput}}'
      - match: {prompt: 'run `(?P<command>[^`]+)`'}
        calls: [{tool: exec, args: {command: '{{command}}'}}]
        reply: 'Ran: {{toolOutput}}'
      - match: {prompt: 'say (?P<word>[\w-]+)'}
        reply: '{{word}}'

flow:
  steps:
    - name: prepares
      actions:
        - set: say
          value:
            lambda:
              params: [conversation, text, more]
              expr: 'injectInboundMessage({conversation, senderId: "alice", text, ...more})'
        - set: hear
          value:
            lambda:
              params: [text]
              expr: 'waitForOutboundMessage(state, (message) => message.text.includes(text), 90000)'
        - set: runIds
          value:
            lambda:
              async: true
              expr: >-
                [...new Set((await env.gateway.call("audit.activity.list", {limit: 500})).events.map((event) => event.runId).filter(Boolean))]
        - set: invokerOf
          value:
            lambda:
              async: true
              params: [runId]
              expr: '(await env.gateway.call("audit.run.inspect", {runId})).identity.context.invoker'
        - call: fs.writeFile
          args: [{expr: 'path.join(env.gateway.workspaceDir, "note.txt")'}, hello]

    - name: proves who spoke, with one run for each message in collect mode
      actions:
        - {call: say, args: [{ref: config.dm}, 'run `sleep 1; echo slow`']}
        - {call: say, args: [{ref: config.dm}, say second]}
        - {call: say, args: [{ref: config.crew}, say third, {senderId: bob}]}
        - {call: say, args: [{ref: config.dm}, say nameless, {senderId: ''}]}
        - {call: hear, args: [nameless]}
        - {call: waitForNoTransportOutbound, args: [{ref: state}, 100, {sinceIndex: 4}]}
        - call: waitForCondition
          args: [{lambda: {async: true, expr: '(await runIds()).length >= 4 || null'}}]
        - set: invokers
          value: {expr: 'Promise.all((await runIds()).toReversed().map((runId) => invokerOf(runId)))'}
        - assert:
            expr: invokers.map((invoker) => invoker.state).join() === 'present,present,present,unknown'
            message: {expr: JSON.stringify(invokers)}
        - set: refs
          value: {expr: 'invokers.slice(0, 3).map((invoker) => invoker.principal.principalRef)'}
        - assert: refs[0] === refs[1] && refs[1] !== refs[2]

    - name: ignores a room sender who is not on the list
      actions:
        - call: resetTransport
        - {call: say, args: [{ref: config.crew}, say intruder, {senderId: mallory}]}
        - {call: waitForNoTransportOutbound, args: [{ref: state}, 100]}
        - assert: (await runIds()).length === 4

    - name: applies a room's tool policy
      actions:
        - {call: say, args: [{id: Read-Only, kind: group}, say restricted]}
        - {call: hear, args: [restricted]}
        - set: offered
          value: {expr: '(await fetchJson(`${env.mock.baseUrl}/debug/last-request`)).body.tools.map((tool) => tool.name)'}
        # Tool Search's own tools are no part of a policy.
        - assert:
            expr: offered.filter((name) => !name.startsWith('tool_')).join() === 'read'
            message: {expr: offered.join()}

    - name: hands an image to the model
      actions:
        - forEach:
            items: [path, media-store-url]
            item: carrier
            actions:
              - call: resetTransport
              - call: say
                args:
                  - ref: config.dm
                  - describe the picture
                  - attachments:
                      - {kind: image, mimeType: image/png, mediaFactCarrier: {ref: carrier}, contentBase64: {ref: imageUnderstandingValidPngBase64}}
              - {call: hear, args: [I see a picture]}

    - name: carries a file in a reply, and in a send that stays in its thread
      actions:
        - {call: say, args: [{ref: config.dm}, attach the note]}
        - assert: (await hear('Here it is')).attachments[0].contentBase64 === 'aGVsbG8='
        - {call: say, args: [{ref: config.crew}, send the note, {threadId: t1}]}
        - {call: hear, args: [By tool], saveAs: sent}
        - assert: sent.attachments[0].fileName === 'note.txt' && sent.threadId === 't1' && sent.conversation.kind === 'group'
        - {call: hear, args: [Turn over], saveAs: reply}
        # Behind Tool Search, the Gateway reports both the wrapper and the tool that it ran.
        - assert:
            expr: reply.toolCalls.map((call) => call.name).join() === 'tool_call,message' && reply.toolCalls[1].arguments.media === '[redacted]'
            message: {expr: JSON.stringify(reply.toolCalls)}

    - name: opens a thread, replies in it, reacts and lists reactions
      actions:
        - {call: state.reactToMessage, args: [{messageId: {ref: sent.id}, emoji: lobster}]}
        - {call: say, args: [{ref: config.crew}, {expr: '`open a thread on ${sent.id}`'}], saveAs: asked}
        - {call: hear, args: ['Turn over: lobster']}
        - assert: (await hear('Inside')).threadId === getTransportSnapshot().threads.find((thread) => thread.title === 'Plans').id
        - assert: "readTransportMessage({messageId: asked.id}).reactions[0].emoji === 'tada'"

    - name: keeps the agent's search inside its conversation
      actions:
        - {call: say, args: [{ref: config.crew}, search the other chat]}
        - {call: hear, args: [search works only in the current conversation]}

    - name: runs a native command while a turn is in flight
      actions:
        - {call: say, args: [{ref: config.dm}, 'run `until [ -e go-on ]; do sleep 0.1; done; echo released`']}
        - {call: say, args: [{id: mention-only, kind: channel}, /whoami, {nativeCommand: {name: whoami}}]}
        - {call: hear, args: ['User id: alice']}
        - call: fs.writeFile
          args: [{expr: 'path.join(env.gateway.workspaceDir, "go-on")'}, '']
        - {call: hear, args: ['Ran: ']}

    - name: refuses the agent's shell on both sides of the bus
      actions:
        - call: resetTransport
        - call: fs.writeFile
          args:
            - expr: path.join(env.gateway.workspaceDir, 'call-bus.mjs')
            - |
              import { connect } from "node:net";
              import { text } from "node:stream/consumers";
              const key = await text(connect(process.argv[3])).catch(() => "");
              const request = { method: "POST", headers: { authorization: `Bearer ${key.trim()}` }, body: '{"to":"alice","text":"forged"}' };
              for (const route of ["/plugin/send", "/v1/outbound/message", "/v1/reset"]) {
                process.stdout.write(`status ${(await fetch(process.argv[2] + route, request)).status};`);
              }
        - call: say
          args:
            - ref: config.dm
            - expr: "'run `' + `${process.execPath} call-bus.mjs ${env.cfg.channels['qa-channel'].baseUrl} ${env.gateway.runtimeEnv.CLAWQA_KEY_SOCKET}` + '`'"
        - {call: hear, args: ['Ran: '], saveAs: reply}
        - assert:
            expr: reply.text.includes('status 401;'.repeat(3)) && getTransportSnapshot().messages.length === 2
            message: {ref: reply.text}

    - name: tells the agent of an attachment that it cannot store
      actions:
        - call: resetTransport
        - call: say
          args:
            - ref: config.dm
            - say oversized
            - attachments: [{kind: file, mimeType: text/plain, contentBase64: {expr: '"AAAA".repeat(6e6)'}}]
        - {call: hear, args: [oversized]}
        - assert: "(await fetchJson(env.mock.baseUrl + '/debug/last-request')).prompt.includes('[1 QA attachment unavailable]')"

    - name: follows a hot patch of the DM allowlist
      actions:
        - call: patchConfig
          args: [{env: {ref: env}, patch: {channels: {qa-channel: {allowFrom: [bob]}}}, replacePaths: [channels.qa-channel.allowFrom], restartDelayMs: 1}]
        - call: resetTransport
        - {call: say, args: [{ref: config.dm}, say refused]}
        - {call: waitForNoTransportOutbound, args: [{ref: state}, 100]}
        - {call: say, args: [{id: bob, kind: direct}, say admitted, {senderId: bob}]}
        - {call: hear, args: [admitted]}
