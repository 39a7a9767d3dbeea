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
      - {text: '{{directive}}', chunks: 3}
      - {text: '{{marker}}', chunks: 3}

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

  - name: reply-through-message-tool
    match: {task: qa group visible reply tool check}
    calls:
      - {tool: message, args: {action: send, message: '{{marker}}'}}
    reply: ''

  - name: reply-without-message-tool
    match: {task: qa group message unavailable fallback check}
    reply: '{{marker}}'
