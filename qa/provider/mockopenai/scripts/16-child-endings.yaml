# How a subagent's last words reach the chat. A child waits a little, so that its parent's turn has ended first.
rules:
  - name: terminal-worker
    match: {task: '\[Subagent Task\]\s+Subagent terminal reply QA worker: '}
    calls:
      - when: {task: 'worker: empty'}
        tool: write
        args: {path: qa-terminal-empty-side-effect.txt, content: "the worker has run\n"}
    reply:
      - {when: {task: 'worker: visible'}, text: QA-SUBAGENT-TERMINAL-VISIBLE-OK, <<: &late {delayMs: 3000}}
      - {when: {task: 'worker: restart'}, text: QA-SUBAGENT-TERMINAL-RESTART-OK, <<: *late}
      - {when: {task: 'worker: race'}, text: QA-SUBAGENT-TERMINAL-RACE-OK, <<: *late}
      - {when: {task: 'worker: silent'}, text: NO_REPLY, <<: *late}
      - {when: {task: 'worker: empty'}, text: '', <<: *late}
      - when: {task: 'worker: fallback'}
        <<: *late
        text: |-
          QA-SUBAGENT-TERMINAL-FALLBACK-OK
          <<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>
          QA-SUBAGENT-TERMINAL-INTERNAL-MUST-NOT-LEAK
          <<<END_OPENCLAW_INTERNAL_CONTEXT>>>

  - name: private-worker
    match: {task: '\[Subagent Task\]\s+Subagent private completion QA worker: '}
    reply:
      - {when: {task: 'worker: first'}, text: QA-PARENT-PRIVATE-CHILD1-<% range 32 %>A<% end %>, <<: *late}
      - {text: QA-PARENT-PRIVATE-CHILD2-DONE, <<: *late}

  - name: private-parent
    match: {task: 'subagent terminal reply qa check:\s*private'}
    calls:
      - tool: sessions_spawn
        args: {task: 'Subagent private completion QA worker: first.', label: qa-terminal-private-first, mode: run, completionTarget: parent}
      - when: {followUp: '(?P<nonce>QA-PARENT-PRIVATE-CHILD1-\w+)'}
        tool: sessions_spawn
        args: {task: 'Subagent private completion QA worker: second. Review {{nonce}}.', label: qa-terminal-private-second, mode: run, completionTarget: parent}
    reply: [{when: {has: nonce}, text: NO_REPLY}, Worker started.]

  - name: terminal-parent
    match: {task: 'subagent terminal reply qa check:\s*(?P<ending>visible|silent|empty|restart|fallback|race)'}
    calls:
      - tool: sessions_spawn
        args: {task: 'Subagent terminal reply QA worker: {{ending}}.', label: 'qa-terminal-{{ending}}', mode: run}
      - when: {task: 'check:\s*silent', followUp: &child-ended 'completion|background task|Subagent Context|runtime event'}
        tool: message
        args: {action: send, message: QA-SUBAGENT-TERMINAL-SILENT-REPRESENTED}
      - when: {task: 'check:\s*empty', followUp: *child-ended}
        tool: message
        args: {action: send, message: QA-SUBAGENT-TERMINAL-EMPTY-REPRESENTED}
    reply:
      - {when: {not: {followUp: *child-ended}}, text: Worker started.}
      - when: {task: 'check:\s*race', followUp: &result '(?P<result>QA-SUBAGENT-TERMINAL-\w+-OK)'}
        text: '{{result}}'
        delayMs: 5000
      - {when: {followUp: *result}, text: '{{result}}'}
      - NO_REPLY

  - name: recovery-worker
    match: {task: subagent recovery worker}
    reply:
      - {when: {task: 'native command target proof\.\s*wait until stopped'}, text: RECOVERED-SUBAGENT-OK, delayMs: 180000}
      - RECOVERED-SUBAGENT-OK

  - name: self-yield-finished
    match: {prompt: subagent self yield qa remote job finished}
    reply: QA-SUBAGENT-SELF-YIELD-FOLLOW-UP-OK

  - name: self-yield-worker
    match: {task: subagent self yield qa worker, not: {task: '\bsessions_spawn\b.*\btask="'}}
    calls:
      - {tool: sessions_yield, args: {waitFor: message}}
    reply: NO_REPLY
