title: The helpers read the real Gateway's answers and stores
scenario:
  id: gateway-helpers
  surface: test
flow:
  steps:
    - name: a new Gateway has stored nothing
      actions:
        - assert: Object.keys(await readRawQaSessionStore(env)).length === 0 && (await readNativeQaSubagentRuns(env)).length === 0
    - name: a run shows in the session store, the transcript and the history
      actions:
        - {set: key, value: "agent:qa:helpers"}
        - {set: before, value: {expr: Date.now()}}
        # The Gateway compresses an event as long as this file's content.
        - {call: fs.writeFile, args: [{expr: "path.join(env.gateway.workspaceDir, 'long.md')"}, {expr: "'a line of text\\n'.repeat(1000)"}]}
        - {call: createSession, args: [{ref: env}, Helpers, {ref: key}]}
        - call: runAgentPrompt
          args:
            - ref: env
            - {sessionKey: {ref: key}, message: "Read `long.md`. Reply exactly: DONE-1", timeoutMs: 120000,
               transcriptToolName: read, requireSuccessfulTranscriptToolResult: true}
        - {call: waitForSessionRunAfter, args: [{ref: env}, {ref: key}, qa, {ref: before}]}
        - {call: waitForAgentHistoryReply, args: [{ref: env}, {ref: key}, {lambda: {params: [text], expr: "text === 'DONE-1'"}}]}
        - {call: readSessionTranscriptSummary, args: [{ref: env}, {ref: key}], saveAs: summary}
        - assert:
            expr: summary.finalText === 'DONE-1' && summary.successfulToolCallCounts.read === 1 && summary.userMessageCount === 1
            message: {expr: JSON.stringify(summary)}
        - assert: (await readRawQaSessionStore(env))[key].label === 'Helpers'
        - assert: (await readEffectiveTools(env, key)).has('read')
    - name: a deleted session is gone from them
      actions:
        - {call: env.gateway.call, args: [sessions.delete, {key: {ref: key}}, {timeoutMs: 120000}]}
        - assert: "!(key in await readRawQaSessionStore(env))"
        - assert: "(await readSessionTranscriptSummary(env, key, {allowEmpty: true})).eventCursor === 0"
    - name: a tool behind Tool Search shows under its own name
      actions:
        - call: runAgentPrompt
          args:
            - ref: env
            - {sessionKey: "agent:qa:parent", message: 'Call sessions_spawn with task="Reply exactly: CHILD" label=child', timeoutMs: 120000,
               transcriptToolName: sessions_spawn, requireSuccessfulTranscriptToolResult: true}
        - call: waitForCondition
          args:
            - lambda: {async: true, expr: "(await readNativeQaSubagentRuns(env, 'agent:qa:parent')).find((run) => run.label === 'child' && run.execution.endedAt)"}
            - 120000
            - 1000
        - assert: (await readNativeQaSubagentRuns(env, 'agent:qa:other')).length === 0
    - name: a config patch is live on return
      actions:
        - assert: inspectQaExecutionIdentityStorage(env).contextCount === 0
        - {call: patchConfig, args: [{env: {ref: env}, patch: {logging: {audit: {executionIdentity: true}}}}]}
        - sendInbound: {conversation: {id: alice, kind: direct}, senderId: alice, text: "Reply exactly: DONE-2"}
        - waitForOutbound: {textIncludes: DONE-2, timeoutMs: 120000}
        - {call: waitForCondition, args: [{lambda: {expr: "inspectQaExecutionIdentityStorage(env).contextCount || undefined"}}, 30000]}
    - name: skills, cron and memory answer
      actions:
        - {call: writeWorkspaceSkill, args: [{env: {ref: env}, name: probe, body: "---\nname: probe\ndescription: A probe\n---\nSay hello."}]}
        - {call: waitForCondition, args: [{lambda: {async: true, expr: "findSkill(await readSkillStatus(env), 'probe')"}}, 30000, 500]}
        - assert: Array.isArray(await listCronJobs(env)) && (await readDoctorMemoryStatus(env)).agentId === 'qa'
        - {call: setActiveMemorySessionDisabled, args: [{ref: env}, {ref: key}, true]}
        - assert: env.gateway.getProcessRssBytes() > 0
    - name: a seeded session is there after a restart
      actions:
        - call: seedQaSessionTranscript
          args:
            - ref: env
            - {sessionId: seeded, sessionKey: "agent:qa:seeded", messages: [{role: assistant, text: SEEDED, timestamp: {ref: before}}]}
        - {call: restartGatewayWithConfigPatch, args: [{env: {ref: env}, patch: {messages: {responsePrefix: "[qa]"}}}]}
        - assert: (await readConfigSnapshot(env)).config.messages.responsePrefix === '[qa]'
        - {call: waitForAgentHistoryReply, args: [{ref: env}, "agent:qa:seeded", {lambda: {params: [text], expr: "text === 'SEEDED'"}}]}
