title: The audit says who started each run

scenario:
  id: channel-participant-identity-inspection
  surface: channels
  category: security
  capabilities: [audit, execution-identity, restart]
  risk: high
  coverage:
    primary: [security.execution-identity]
    secondary: [channels.access-control]
  objective: Every admitted channel message leaves an inspectable, pseudonymous identity, and a refused one leaves nothing.
  successCriteria:
    - "`openclaw audit --run ID --explain` shows a person as the invoker, in JSON and in text, and no raw sender or room id."
    - A message with no sender is answered, and its invoker is unknown.
    - Queued messages keep their own senders.
    - A sender who is not on the allowlist causes no reply, no run and no stored row.
    - A restart changes nothing that was recorded.
  docsRefs:
    - docs/gateway/audit.md
    - docs/cli/audit.md
  codeRefs:
    - src/channels/message-access/admission-evidence.ts
    - src/audit/execution-identity-context.ts
    - src/commands/audit.ts
  gatewayConfigPatch:
    logging: {audit: {executionIdentity: true}}
    messages: {queue: {mode: collect, debounceMsByChannel: {qa-channel: 1000}}}
    channels:
      qa-channel: {groupPolicy: allowlist, groupAllowFrom: [member-ada, member-bo], dmPolicy: open, allowFrom: ['*'], groups: {'*': {requireMention: false}}}
    tools: {alsoAllow: [exec]}
  execution:
    channel: qa-channel
    providerMode: mock-openai
    since: {release: 2026.8.1, feature: the audit of execution identities}
    retryCount: 0
    suiteIsolation: isolated
    isolationReason: it counts the rows of the audit store and restarts the Gateway
    config:
      timeoutMs: 120000
  mock:
    rules:
      - match: {prompt: 'work slowly on (?P<token>[\w-]+)'}
        calls: [{tool: exec, args: {command: sleep 3}}]
        reply: 'Finished {{token}}.'
      - match: {prompt: 'echo (?P<token>[\w-]+)'}
        reply: 'Heard {{token}}.'

flow:
  steps:
    - name: identifies the sender of a DM
      actions:
        - set: runIds
          value:
            lambda:
              async: true
              expr: >-
                [...new Set((await runQaCli(env, ['audit', '--kind', 'agent_run', '--limit', '500', '--json'],
                  {json: true, timeoutMs: config.timeoutMs})).events.map(event => event.runId))]
        # The audit is written behind the reply, so the runs are awaited.
        - set: newRuns
          value:
            lambda:
              params: [count]
              expr: >-
                waitForCondition(async () => {
                  const all = await runIds(), added = all.filter(id => !vars.known.includes(id));
                  if (added.length < count) return undefined;
                  vars.known = all;
                  if (added.length > count) throw new Error(`expected ${count} new runs, got ${added.length}`);
                  return {added};
                }, config.timeoutMs, 500).then(found => found.added)
        - set: explain
          value:
            lambda:
              params: [runId, json]
              expr: "runQaCli(env, ['audit', '--run', runId, '--explain', ...(json ? ['--json'] : [])], {json, timeoutMs: config.timeoutMs})"
        - set: say
          value:
            lambda:
              params: [conversation, senderId, verb]
              expr: "injectInboundMessage({conversation, senderId, text: `${verb} ${randomUUID()}`}).text.split(' ').at(-1)"
        - set: replyTo
          value:
            lambda:
              params: [token]
              expr: waitForOutboundMessage(state, message => message.text.includes(token), config.timeoutMs)
        - set: known
          value: {expr: runIds()}

        - call: replyTo
          args: [{expr: "say({id: 'dm-room-cy', kind: 'direct'}, 'visitor-cy', 'Echo')"}]
        - set: dmRun
          value: {expr: "(await newRuns(1))[0]"}
        - {call: explain, args: [{ref: dmRun}, true], saveAs: dm}
        - assert:
            expr: >-
              dm.identity.state === 'present' && dm.identity.context.invoker.state === 'present' &&
              dm.identity.context.invoker.principal.kind === 'person' && dm.identity.context.ingress.kind === 'channel'
            message: {expr: '`expected a person who came through a channel, got ${JSON.stringify(dm.identity)}`'}
        - {call: explain, args: [{ref: dmRun}, false], saveAs: text}
        - &hasSections
          assert:
            expr: "['Identity', 'Invoker [present]', 'Decisions'].every(section => text.includes(section))"
            message: {expr: '`expected the sections Identity, Invoker [present] and Decisions, got: ${text}`'}
        - assert:
            expr: "!/visitor-cy|dm-room-cy/.test(JSON.stringify(dm) + text)"
            message: {expr: '`expected neither the sender nor the room by name, got ${JSON.stringify(dm)} and ${text}`'}

    - name: records that the allowlist admitted a group member
      actions:
        - call: replyTo
          args: [{expr: "say({id: 'audit-room', kind: 'group'}, 'member-ada', 'Echo')"}]
        - set: groupRun
          value: {expr: "(await newRuns(1))[0]"}
        - {call: explain, args: [{ref: groupRun}, true], saveAs: group}
        - assert:
            expr: group.identity.context.invoker.state === 'present'
            message: {expr: '`expected the member as the invoker, got ${JSON.stringify(group.identity)}`'}
        - assert:
            expr: "!/audit-room|member-ada/.test(JSON.stringify(group))"
            message: {expr: '`expected neither the sender nor the room by name, got ${JSON.stringify(group)}`'}
        # OpenClaw 2026.9.6 masks a channel's decision in what it explains, so it is read from the store.
        - set: enforced
          value:
            lambda:
              params: [runId]
              expr: "inspectQaExecutionIdentityStorage(env, {runId, actionFamily: 'channel', reasonCode: 'channel_ingress_participant_enforced'}).decisionCount"
        - assert:
            expr: enforced(groupRun) === 1
            message: {expr: '`expected one enforced channel decision, got ${enforced(groupRun)}`'}
      detailsExpr: group.identity.context.invoker.principal.principalRef

    - name: answers a message with no sender, and claims no identity for it
      actions:
        - call: replyTo
          args: [{expr: "say({id: 'nameless', kind: 'direct'}, '', 'Echo')"}]
        - set: namelessRun
          value: {expr: "(await newRuns(1))[0]"}
        - {call: explain, args: [{ref: namelessRun}, true], saveAs: nameless}
        - assert:
            expr: >-
              nameless.identity.context.invoker.state === 'unknown' && nameless.identity.context.coverageState === 'unknown' &&
              enforced(namelessRun) === 0
            message: {expr: '`expected an unknown invoker and no enforced decision, got ${JSON.stringify(nameless)}`'}

    - name: keeps each queued message's sender
      actions:
        - forEach:
            items:
              - {room: one-speaker, senders: [member-ada, member-ada, member-ada], people: 1}
              - {room: two-speakers, senders: [member-ada, member-ada, member-bo], people: 2}
            item: queue
            actions:
              - set: tokens
                value: {expr: "queue.senders.map((sender, i) => say({id: queue.room, kind: 'group'}, sender, i === 0 ? 'Work slowly on' : 'Echo'))"}
              - forEach: {items: {ref: tokens}, item: token, actions: [{call: replyTo, args: [{ref: token}]}]}
              - set: people
                value: []
              - forEach:
                  items: {expr: newRuns(3)}
                  item: runId
                  actions:
                    - {call: explain, args: [{ref: runId}, true], saveAs: queued}
                    - set: people
                      value: {expr: '[...people, queued.identity.context.invoker.principal?.principalRef]'}
              - assert:
                  expr: people.every(Boolean) && new Set(people).size === queue.people
                  message: {expr: '`expected three runs by ${queue.people} people in ${queue.room}, got ${JSON.stringify(people)}`'}

    - name: records nothing for a sender who is not on the allowlist
      actions:
        - call: resetTransport
        - set: rowsBefore
          value: {expr: inspectQaExecutionIdentityStorage(env)}
        - assert:
            expr: rowsBefore.contextCount >= 9 && rowsBefore.decisionCount > 0
            message: {expr: '`expected rows for the nine runs so far, got ${JSON.stringify(rowsBefore)}`'}
        - call: say
          args: [{id: audit-room, kind: group}, outsider, Echo]
        - call: waitForNoTransportOutbound
          args: [{ref: state}, 2500]
        - call: newRuns
          args: [0]
        - set: rowsAfter
          value: {expr: inspectQaExecutionIdentityStorage(env)}
        - assert:
            expr: JSON.stringify(rowsAfter) === JSON.stringify(rowsBefore)
            message: {expr: '`expected the rows to stay ${JSON.stringify(rowsBefore)}, got ${JSON.stringify(rowsAfter)}`'}
      detailsExpr: JSON.stringify(rowsAfter)

    - name: explains the DM in the same way after a restart
      actions:
        - call: env.gateway.restartAfterStateMutation
          args: [{lambda: {expr: undefined}}]
        - {call: explain, args: [{ref: dmRun}, true], saveAs: again}
        - assert:
            expr: JSON.stringify(again.identity.context) === JSON.stringify(dm.identity.context)
            message: {expr: '`expected ${JSON.stringify(dm.identity.context)}, got ${JSON.stringify(again.identity)}`'}
        - {call: explain, args: [{ref: dmRun}, false], saveAs: text}
        - *hasSections
