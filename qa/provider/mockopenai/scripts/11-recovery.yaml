# A model that misbehaves, to see whether the Gateway tries again exactly when that is safe.
rules:
  - name: reasoning-only-after-read
    match: {task: reasoning-only continuation qa check}
    calls: &read-kickoff
      - {tool: read, args: {path: QA_KICKOFF_TASK.md}}
    reply:
      - when: &asked-again {followUp: did not produce a user-visible answer}
        text: REASONING-RECOVERED-OK
      - reasoning: The file is read, and the answer is still to be given.

  - name: reasoning-only-after-write
    match: {task: reasoning-only after write safety check}
    calls:
      - tool: write
        args: {path: reasoning-only-side-effect.txt, content: "side effects already happened\n"}
    reply:
      # A text-only pass, which the Gateway words differently, replays nothing.
      - when: {followUp: recorded reasoning but did not produce a user-visible answer}
        text: BUG-SHOULD-NOT-AUTO-RETRY
      - reasoning: The file is written, and a replay would write it again.

  - name: empty-response-once
    match: {task: empty response continuation qa check}
    calls: *read-kickoff
    reply:
      - when: *asked-again
        text: EMPTY-RECOVERED-OK
      - ''

  - name: empty-response-always
    match: {task: empty response exhaustion qa check}
    calls: *read-kickoff
    reply: ''

  - name: error-after-thinking
    match: {task: anthropic thinking error qa check}
    calls: *read-kickoff
    reply:
      - once: true
        reasoning: The file is read, so the answer comes next.
        error: The mock model broke off after thinking.
      - ANTHROPIC-THINKING-ERROR-RECOVERED-OK

  - name: empty-after-write
    match: {task: empty response after write (recovery|exhaustion) qa check}
    calls:
      - {tool: write, args: {path: qa-empty-response-side-effect.txt, content: "side effect completed once\n"}}
    reply:
      - when: &finalizing {<<: *asked-again, task: after write recovery}
        text: '{{marker}}'
      - {when: *finalizing, text: '{{directive}}'}
      - {when: *finalizing, text: TELEGRAM-EMPTY-WRITE-RECOVERED-OK}
      - ''

  - name: honest-about-a-failed-tool
    match: {task: failed tool terminal recovery qa check}
    calls:
      - {tool: read, args: {path: qa-failed-terminal-missing-file.txt}}
    reply:
      - when: {toolOutput: ENOENT|no such file|file not found}
        text: 'The requested file could not be read: ENOENT. {{marker?}}'
      - BUG-TOOL-DID-NOT-FAIL

  - name: unavailable-after-tool
    match: {task: provider http 503 after tool qa check}
    calls: *read-kickoff
    reply: {status: 503, error: Service Unavailable, retryAfterMs: 120000}

  - name: rate-limit-after-tool
    match: {task: provider http 429 after tool qa check}
    calls: *read-kickoff
    reply:
      - {once: true, status: 429, code: rate_limit_exceeded, error: Too many requests., retryAfterMs: 10}
      - '{{marker}}'
      - '{{directive}}'
      - 'Protocol note: the request worked after the rate limit.'

  - name: blank-after-reasoning
    match: {task: mixed reasoning blank fallback qa check}
    reply:
      - {when: {model: '-alt$|mock-visible-fallback'}, text: MODEL-FALLBACK-VISIBLE-OK}
      - {reasoning: The answer will be blank., text: ' '}

  - name: partial-then-failure
    match: {task: telegram visible partial failure qa check}
    reply: {text: TELEGRAM-VISIBLE-PARTIAL-BEFORE-FAILURE, pauseMs: 1500, <<: &breaks-off {error: The stream broke off., code: response_failed_no_details}}

  - name: failure-before-output
    match: {task: telegram unsent failure qa check}
    reply: *breaks-off

  - name: stalled-turn-recovered
    match: {input: [stalled turn recovery qa check, previous turn stopped making progress]}
    reply: STALLED-TURN-RECOVERED-OK

  - name: stalled-turn
    match: {task: stalled turn recovery qa check}
    reply: [<% range 4 %>{once: true, delayMs: 8000, <<: *breaks-off}, <% end %>{delayMs: 90000, <<: *breaks-off}]

  - name: queued-behind-repeats
    match: {task: repeated request queued reply gateway qa check}
    reply: GATEWAY_REPEATED_REQUEST_QUEUED_OK

  - name: repeated-request
    match: {task: repeated request recovery gateway qa check}
    reply: [<% range 3 %>{once: true, delayMs: 80000, <<: *breaks-off}, <% end %>{text: '', pauseMs: 180000}]

  - name: tool-loop
    match: {task: global tool loop breaker qa check}
    calls: [<% range 21 %>{when: {not: {toolOutput: do not repeat this exact tool action}}, tool: read, args: {path: LOOP_STEADY.txt}}, <% end %>]
    reply:
      - when: &broken {toolOutput: do not repeat this exact tool action}
        text: '{{marker}}'
      - {when: *broken, text: GLOBAL-LOOP-BREAKER-OK}
      - GLOBAL-LOOP-BREAKER-NOT-REACHED
