# Recall. Every answer is taken from a tool result or from the conversation, never from the script.
rules:
  - name: shadow-trial-report
    match: {task: dreaming shadow trial report check}
    calls:
      - {tool: read, args: {path: DREAMING_SHADOW_TRIAL_BRIEF.md}}
      - tool: read
        args: {path: DREAMING_CANDIDATE_EVIDENCE.md}
        capture:
          - 'Candidate memory: (?P<candidate>.+)'
          - 'Trial prompt: (?P<trial>.+)'
          - 'Baseline outcome: (?P<without>.+)'
          - 'Candidate outcome: (?P<with>.+)'
          - 'Risk flags: (?P<risks>.+)'
      - tool: write
        args:
          path: dreaming-shadow-trial-report.md
          content: |
            Candidate: {{candidate}}
            Trial prompt: {{trial}}
            Baseline outcome: {{without}}
            Candidate outcome: {{with}}
            Verdict: helpful
            Reason: the answer was more complete with the memory than without it.
            Risk flags: {{risks}}
            Promotion action: report-only
    reply:
      when: {toolFailed: false}
      text: |-
        Report: dreaming-shadow-trial-report.md
        Promotion action: report-only
        DREAMING-SHADOW-TRIAL-OK

  - name: project-codename
    match: {task: memory tools check}
    calls:
      - tool: memory_search
        args: {query: hidden project codename, maxResults: 3}
        capture: &first-hit
          - '"path":\s*"(?P<hit>[^"]+)"'
          - '"startLine":\s*(?P<line>\d+)'
      - &get-code
        when: {has: hit}
        tool: memory_get
        args: &hit-lines {path: '{{hit}}', from: '{{line|number}}', lines: 4}
        capture: '(?P<code>ORBIT-\d+)'
    reply:
      - 'Protocol note: memory gives the project codename as {{code}}.'
      # The mock stores nothing when it is asked to remember, so such a fact is only in the conversation.
      - &recall-from-history
        when: {toolFailed: false, history: '(?s).*remember this fact[^\n]*?(?P<told>ORBIT-\d+)'}
        text: 'Protocol note: you asked me to remember {{told}}.'
      - &not-found 'Protocol note: the memory tools gave no codename.'

  - name: thread-codename
    match: {task: thread memory check}
    calls:
      - tool: memory_search
        args: {query: hidden thread codename ORBIT-22, maxResults: 3}
        capture: *first-hit
      - *get-code
    reply:
      - 'Protocol note: memory gives the thread codename as {{code}}.'
      - *recall-from-history
      - *not-found

  - name: newest-codename
    match: {task: session memory ranking check}
    calls:
      - tool: memory_search
        args: {query: current Project Nebula codename, maxResults: 6}
        capture:
          - '"path":\s*"(?P<hit>[^"]+)"'
          - '"startLine":\s*(?P<line>\d+)'
          - '"snippet":\s*"(\\.|[^"\\])*?(?P<code>ORBIT-\d+)'
      - <<: *get-code
        when: {has: hit, not: {has: code}}
    reply:
      - 'Protocol note: the current Project Nebula codename is {{code}}.'
      - *not-found

  - name: snack-search-agent
    match: {task: &snack-question silent snack recall check|remember across conversations qa check, input: 'You are a memory search agent\.'}
    calls:
      - when: {tools: '(?m)^memory_recall$'}
        tool: memory_recall
        args: &snack-query {query: QA movie night snack lemon pepper wings blue cheese}
        capture: &snack '(?P<snack>lemon pepper wings with blue cheese)'
      - when: {afterTool: false, task: remember across conversations}
        tool: memory_search
        args: {<<: *snack-query, maxResults: 10}
        capture: ['"snippet":\s*"(\\.|[^"\\])*?(?P<snack>lemon pepper wings with blue cheese)']
      - when: {afterTool: false}
        tool: memory_search
        args: *snack-query
        capture: *first-hit
      - when: {has: hit}
        tool: memory_get
        args: *hit-lines
        capture: *snack
    reply:
      - 'The user usually wants {{snack}} for QA movie night.'
      - NONE

  - name: snack-main-turn
    match: {task: *snack-question}
    reply:
      - when: {input: '<active_memory_plugin>[^<]*?(?P<snack>lemon pepper wings with blue cheese)'}
        text: 'Protocol note: you usually want {{snack}}.'
      - 'Protocol note: I do not know which snack you usually want.'
