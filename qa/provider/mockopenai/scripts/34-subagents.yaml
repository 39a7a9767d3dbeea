# Parents report only what a child's completion event told them. Children come first, since a forked one sees its parent's prompt.
rules:
  - name: fanout-worker-alpha
    match: {task: fanout worker alpha}
    reply: ALPHA-OK

  - name: fanout-worker-beta
    match: {task: fanout worker beta}
    reply: BETA-OK

  - name: fanout-parent
    match: {task: subagent fanout synthesis check}
    calls:
      - tool: sessions_spawn
        args: {task: 'Fanout worker alpha: report your status.', label: qa-fanout-alpha}
      - tool: sessions_spawn
        args: {task: 'Fanout worker beta: report your status.', label: qa-fanout-beta}
      - &yield
        when: {not: {followUp: .}}
        tool: sessions_yield
        args: {message: Waiting for the subagents.}
    reply:
      - when: {followUp: [ALPHA-OK, BETA-OK]}
        text: |-
          subagent-1: ok
          subagent-2: ok
      - when: {followUp: ALPHA-OK|BETA-OK}
        text: NO_REPLY

  - name: forked-worker
    match: {task: '\[Subagent Task\]\s+Report the visible code from the requester transcript'}
    reply:
      - when: {history: '(?P<code>FORKED-CONTEXT-[A-Z]+)'}
        text: 'FORKED-CONTEXT-CHILD: {{code}}'
      - The transcript holds no code.

  - name: forking-parent
    match: {task: forked subagent context qa check}
    calls:
      - tool: sessions_spawn
        args:
          task: Report the visible code from the requester transcript.
          label: qa-fork-context
          mode: run
          context: fork
      - *yield
      - when: {followUp: &forked '(?P<result>FORKED-CONTEXT-CHILD: FORKED-CONTEXT-[A-Z]+)', tools: '(?m)^message$'}
        tool: message
        args: {action: send, message: '{{result}}', final: true}
    reply: {when: {followUp: *forked}, text: '{{result}}'}

  - name: sidecar-worker
    match: {task: sidecar worker}
    reply: SIDECAR-OK

  - name: handoff-parent
    match: {task: delegate one bounded qa task|subagent handoff}
    calls:
      - tool: sessions_spawn
        args: {task: 'Sidecar worker: report your status.', label: qa-sidecar}
        capture: '"childSessionKey":\s*"(?P<child>[^"]+)"'
      - *yield
      # Releases before 2026.8.1 post the parent's words in a DM only through this tool, which they then offer.
      - when: {followUp: '(?P<result>SIDECAR-OK)', tools: '(?m)^message$'}
        tool: message
        args:
          action: send
          message: &handoff |-
            Delegated task: a status report by the subagent qa-sidecar
            Result: {{result}}
            Evidence: the completion event of {{child}}
    reply: {when: {followUp: '(?P<result>SIDECAR-OK)'}, text: *handoff}

  # "|$" makes a pattern optional.
  - name: spawn-as-written
    match:
      task:
        - \bsessions_spawn\b
        - '\btask="(?P<work>[^"]+)"'
        - '\blabel=("(?P<label>[^"]+)"|(?P<label>[\w-]+))|$'
        - '\bmode="?(?P<mode>\w+)|$'
        - '\bcontext="?(?P<inherit>\w+)|$'
    calls:
      - when: {task: '\bthread="?true'}
        tool: sessions_spawn
        args: {task: '{{work}}', label: '{{label?}}', mode: '{{mode?}}', context: '{{inherit?}}', thread: true}
      - when: {afterTool: false}
        tool: sessions_spawn
        args: {task: '{{work}}', label: '{{label?}}', mode: '{{mode?}}', context: '{{inherit?}}'}
