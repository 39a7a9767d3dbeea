# What is left once no script has claimed the request.
rules:
  - name: not-addressed
    match: {task: no bot ping here, input: '"?is_group_chat"?: ?true|"chat_type": ?"(group|channel)"'}
    reply: NO_REPLY

  - name: directive-in-marker-conversation
    match: {has: directive, input: '\bmarker\b'}
    reply: '{{directive}}'

  - name: read-a-file
    match: {task: '\b(read|inspect|repo|docs|scenario|kickoff)\b', afterTool: false}
    calls:
      - {when: {has: path}, tool: read, args: {path: '{{path}}'}}
      - {when: {task: '\b(docs|testing)\b'}, tool: read, args: {path: repo/docs/help/testing.md}}
      - {when: {task: '\b(scenario|kickoff|qa)\b'}, tool: read, args: {path: QA_KICKOFF_TASK.md}}
      - {tool: read, args: {path: repo/package.json}}

  - name: directive
    match: {has: directive}
    reply: '{{directive}}'

  - name: canary-code
    match: {task: what was the qa canary code}
    reply:
      - when: {history: '(?s).*qa canary code is\s+(?P<code>[\w-]+)'}
        text: 'Protocol note: the QA canary code was {{code}}.'
      - 'Protocol note: this conversation holds no such code.'

  - name: memory-unavailable
    match: {task: memory unavailable check}
    reply: 'Protocol note: I could not confirm the hidden fact, and I will not guess.'

  # The marker comes from the skill's file, which the model finds only if the Gateway lists the skill.
  - name: visible-skill
    match: {task: visible skill marker}
    calls:
      - when: {input: '<description>[^<]*skill marker[^<]*</description>\s*<location>(?P<skill>[^<]+)'}
        <<: &read-skill {tool: read, args: {path: '{{skill}}'}, capture: 'reply with exactly:\s*(?P<word>[\w-]+)'}
    reply: &skill-marker ['{{word}}', 'Protocol note: no skill that I can read gives that.']

  - name: hot-installed-skill
    match: {task: hot install marker}
    calls:
      - when: {input: '<description>[^<]*hot install[^<]*</description>\s*<location>(?P<skill>[^<]+)'}
        <<: *read-skill
    reply: *skill-marker

  - name: private-final-reply
    match: {task: qa private final reply warning check}
    reply: >-
      QA-STRANDED-85714 opens this answer, which is given as plain final text although the conversation
      shows only what is sent through the message tool. The second sentence makes the answer long enough
      for the Gateway to count it as a real reply that the user never saw, and so to warn its operator about it.

  - name: model-switch
    match: {task: switch(ing)? models}
    reply: 'Protocol note: the model switch is done, and {{model}} is answering.'

  - name: default-model-greeting
    match: {task: hello from the default configured model}
    reply: 'Protocol note: hello from {{model}}.'

  - name: plan-before-acting
    match: {task: 'before acting, tell me the single file'}
    reply: 'Protocol note: the kickoff file.'

  - name: stay-in-thread
    match: {task: confirm you stayed in-thread}
    reply: 'Protocol note: this reply stays in the thread.'

  - name: restart-setup
    match: {task: acknowledge restart wake-up setup}
    reply: 'Protocol note: ready for the restart.'

  # After everything that the current turn can ask for, so that an earlier turn's marker never answers it.
  - name: earlier-marker
    match:
      any: &nothing-newer [{afterTool: false, not: {task: finish with exactly}}, {toolOutput: '\bmarker\b'}]
      has: inputMarker
    reply: '{{inputMarker}}'

  - name: earlier-directive
    match: {any: *nothing-newer, input: '\bmarker\b', has: inputDirective}
    reply: '{{inputDirective}}'

  - name: quote-tool-output
    match: {task: '', afterTool: true}
    reply: 'Protocol note: the tool returned: {{toolExcerpt?}}'

  - name: finish-with
    match: {task: '(?s).*finish with exactly\s+`?(?P<word>[^\s`.,;:!?]+)'}
    reply: '{{word}}'
