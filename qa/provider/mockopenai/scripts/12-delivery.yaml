# How an answer reaches the chat: reasoning, streaming, progress and the message tool.
rules:
  - name: thinking-off
    match: {task: qa thinking visibility check off}
    reply: THINKING-OFF-OK

  - name: thinking-max
    match: {task: qa thinking visibility check max}
    reply: {reasoning: Checking the sum before answering., text: THINKING-MAX-OK}

  - name: streamed-directive
    match: {task: (partial|quiet) streaming qa check}
    reply:
      - {text: '{{directive}}', chunks: 3, phase: final_answer}
      - {text: '{{marker}}', chunks: 3, phase: final_answer}

  - name: block-streaming
    match:
      task:
        - block streaming qa check
        - 'first exact marker[^:\n]{0,120}:\s*(`(?P<first>[^`]+)`|(?P<first>[^\s`.,;:!?]+))'
        - 'second exact marker[^:\n]{0,120}:\s*(`(?P<second>[^`]+)`|(?P<second>[^\s`.,;:!?]+))'
    calls:
      - {text: '{{first}}', tool: read, args: {path: QA_KICKOFF_TASK.md}}
    reply: '{{second}}'

  - name: tool-progress
    match:
      task:
        - tool progress (error )?qa check
        - 'exact command[^`\n]*`(?P<command>[^`]+)`|$'
    calls:
      - {when: {has: command}, tool: exec, args: {command: '{{command}}'}}
      - when: {toolOutput: 'still running \(session (?P<session>[\w-]+)'}
        tool: process
        args: {action: poll, sessionId: '{{session}}', timeout: 30000}
      - {when: {afterTool: false, has: path}, tool: read, args: {path: '{{path}}'}}
      - {when: {afterTool: false}, tool: read, args: {path: QA_KICKOFF_TASK.md}}
    reply:
      - when:
          task: tool progress error qa check
          toolFailed: false
          not: {toolOutput: 'exited with code [1-9]'}
        text: BUG-TOOL-DID-NOT-FAIL
      - when:
          not: {task: tool progress error qa check}
          any: [{toolFailed: true}, {toolOutput: 'exited with code [1-9]'}]
        text: BUG-TOOL-FAILED
      - '{{directive}}'
      - '{{marker}}'

  - name: final-differs-from-preview
    match: {task: final-only marker streaming qa check}
    reply:
      - {text: '{{directive}}', <<: &preview {preview: QA streaming preview in progress, chunks: 3, pauseMs: 1500, phase: final_answer}}
      - {text: '{{marker}}', <<: *preview}

  # The texts are JSON strings in the prompt. One with an escape is not matched.
  - name: prepared-delivery
    match:
      task:
        - 'Telegram prepared delivery QA: \{'
        - '"text":\s*"(?P<text>[^"\\]*)"'
        - '"previewText":\s*"(?P<preview>[^"\\]*)"'
        - '"mediaPath":\s*"(?P<media>[^"\\]+)"|$'
        - '"blockCaption":\s*"(?P<caption>[^"\\]+)"|$'
    calls:
      - {when: {has: media}, text: "{{caption?}}\nMEDIA:{{media}}", tool: read, args: {path: QA_KICKOFF_TASK.md}}
    reply: {text: '{{text}}', preview: '{{preview?}}', pauseMs: 3000, phase: final_answer}

  # It comes before the target's own script, whose words it quotes.
  - name: send-to-another-session
    match: {task: [qa a2a message-tool mirror check, 'sessionKey="?(?P<session>[^\s"]*[^\s".])']}
    calls:
      - tool: sessions_send
        args: {sessionKey: '{{session}}', timeoutSeconds: 0, message: 'qa group visible reply tool check. Use exact marker: `{{marker}}`'}
    reply: ''

  - name: progress-then-empty
    match: {task: qa group progress then empty check}
    calls:
      - {tool: message, args: {action: send, message: 'Work on this has begun. {{marker}}', final: false}}
    reply: ''

  - name: reply-in-thread-and-again
    match:
      task: [qa thread reply receipt check, 'channel id: `(?P<room>[^`]+)`', 'thread id: `(?P<thread>[^`]+)`', 'divergent final: `(?P<final>[^`]+)`|$']
    calls:
      - {tool: message, args: {action: thread-reply, channelId: '{{room}}', threadId: '{{thread}}', message: '{{marker}}'}}
    reply: ['{{final}}', '{{marker}}']

  - name: send-and-say-again
    match: {task: [qa msteams thread message-tool final dedupe, 'msteams message target: `(?P<target>[^`]+)`|$']}
    calls:
      - {tool: message, args: {action: send, target: '{{target?}}', message: '{{marker}}'}}
    reply: '{{marker}}'

  - name: decide-to-send
    match: {task: message delivery decision send qa check}
    calls:
      - {tool: message, args: {action: send, message: QA-MESSAGE-DELIVERY-OK, final: true}}
    reply: NO_REPLY

  - name: send-what-is-suppressed
    match: {task: message delivery decision suppression qa check}
    calls:
      - {tool: message, args: {action: send, message: 'Delivery: to send a message, use the `message` tool.'}}
    reply: NO_REPLY

  - name: stranded-then-sent
    match: {task: qa stranded final recovery check}
    calls:
      - when: &told {followUp: 'you did not call message\(action=send\)'}
        tool: message
        args: {action: send, message: &stranded 'QA-STRANDED-85714<% block "private" . %> opens this answer, which is given as plain final text although the conversation shows only what is sent through the message tool. The second sentence makes it long enough for the Gateway to count it as a real reply that the user never saw.<% end %>'}
    reply: [{when: *told, text: NO_REPLY}, *stranded]

  - name: stranded-twice
    match: {task: qa stranded final retry failure check}
    reply: 'QA-STRANDED-RETRY-FAIL-RAW<% template "private" %>'

  - name: own-session-status
    match: {task: telegram current session_status qa check}
    calls:
      - {tool: session_status, args: {sessionKey: current}, capture: '(?P<key>agent:[\w:.-]*:telegram:group:[\w:-]+)'}
    reply: ['QA-TELEGRAM-CURRENT-SESSION-OK {{key}}', QA-TELEGRAM-CURRENT-SESSION-BAD]

  - name: yield-while-an-image-is-drawn
    match: {task: yield rejection qa check}
    calls:
      - {tool: image_generate, args: {prompt: 'A QA lighthouse, slowly drawn', filename: qa-lighthouse.png}}
      - {tool: sessions_yield, args: {message: Waiting for the image.}}
      - {tool: message, args: {action: send, message: QA-YIELD-REJECTION-ACK, final: false}}
      - when: {followUp: '(?P<file>/[^\s"'']+\.png)'}
        tool: message
        args: {action: send, message: The lighthouse is ready., media: '{{file}}'}
    reply: ''

  - name: reply-through-message-tool
    match: {task: qa group visible reply tool check}
    calls:
      - {tool: message, args: {action: send, message: '{{marker}}'}}
    reply: ''

  - name: reply-without-message-tool
    match: {task: qa group message unavailable fallback check}
    reply: '{{marker}}'
