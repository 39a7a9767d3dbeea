# One call of a named tool, which must work or must fail. The general rules then quote its result.
# qa/flow/tool_checks.go says what each call must have done.
rules:
  # Each of these is well-formed, so that it reaches the tool and is not refused for its shape.
  - name: tool-fixture-failure
    match: {task: tool search qa failure, afterTool: false}
    calls:
      - when: {task: 'target=exec\b'}
        tool: exec
        args: {command: exit 3}
      - when: {task: 'target=read\b'}
        tool: read
        args: {path: runtime-tool-fixture-missing}
      - when: {task: 'target=ls\b'}
        tool: ls
        args: {path: runtime-tool-fixture-missing}
      - when: {task: 'target=write\b'}
        tool: write
        args: {path: runtime-tool-fixture-edit.txt/below-a-file.txt, content: "never written\n"}
      - when: {task: 'target=edit\b'}
        tool: edit
        args:
          path: runtime-tool-fixture-edit.txt
          edits: [{oldText: text that the file lacks, newText: never written}]
      - when: {task: 'target=apply_patch\b'}
        tool: apply_patch
        args:
          input: |
            *** Begin Patch
            *** Update File: ../runtime-tool-fixture-denied.txt
            @@
            -runtime-tool-fixture-denied-original
            +runtime patch outside the workspace
            *** End Patch
      - when: {task: 'target=web_fetch\b'}
        tool: web_fetch
        args: {url: not a url}
      - when: {task: 'target=web_search\b'}
        tool: web_search
        args: {query: ''}
      - when: {task: 'target=session_status\b'}
        tool: session_status
        args: {sessionKey: runtime-tool-fixture-missing}
      - when: {task: 'target=sessions_spawn\b'}
        tool: sessions_spawn
        args: {task: ''}
      - when: {task: 'target=image_generate\b'}
        tool: image_generate
        args: {prompt: ''}

  - name: tool-fixture
    match: {task: tool search qa check, afterTool: false}
    calls:
      - when: {task: 'target=exec\b'}
        tool: exec
        args: {command: 'echo runtime-tool-fixture-$((6 * 7))'}
      - when: {task: 'target=read\b'}
        tool: read
        args: {path: QA_KICKOFF_TASK.md}
      - when: {task: 'target=ls\b'}
        tool: ls
        args: {path: .}
      - when: {task: 'target=write\b'}
        tool: write
        args: {path: runtime-tool-fixture-write.txt, content: "written by the tool fixture\n"}
      - when: {task: 'target=edit\b'}
        tool: edit
        args:
          path: runtime-tool-fixture-edit.txt
          edits: [{oldText: before edit, newText: after edit}]
      - when: {task: 'target=apply_patch\b'}
        tool: apply_patch
        args:
          input: |
            *** Begin Patch
            *** Add File: runtime-tool-fixture-patch.txt
            +runtime patch
            *** End Patch
      - when: {task: 'target=web_fetch\b'}
        tool: web_fetch
        args: {url: 'https://example.com/', maxChars: 2000}
      - when: {task: 'target=web_search\b'}
        tool: web_search
        args: {query: OpenClaw documentation, count: 1}
      - when: {task: 'target=session_status\b'}
        tool: session_status
        args: {sessionKey: current}
      - when: {task: 'target=sessions_spawn\b'}
        tool: sessions_spawn
        args: {task: 'Child of the tool fixture: reply exactly `RUNTIME-TOOL-FIXTURE`.', label: runtime-tool-fixture, mode: run}
      - when: {task: 'target=image_generate\b'}
        tool: image_generate
        args: {prompt: A QA lighthouse for the tool fixture, filename: runtime-tool-fixture.png}
      - when: {task: ['target=ask_user\b', ask_user_fixture=single]}
        tool: ask_user
        args:
          timeoutSeconds: 60
          questions:
            - id: deploy_target
              header: Deploy
              question: Where should this deploy?
              options: [&staging {label: Staging (Recommended), description: No user sees it}, {label: Production 🚀, description: Every user sees it}]
      - when: {task: ['target=ask_user\b', ask_user_fixture=multi]}
        tool: ask_user
        args:
          timeoutSeconds: 60
          questions:
            - &checks
              id: checks
              header: Checks
              question: Which checks should run?
              multiSelect: true
              options: [{label: Unit (Recommended), description: The quickest}, {label: E2E, description: The slowest}, {label: Lint, description: Runs no code}]
      - when: {task: 'target=ask_user\b', not: {task: ask_user_fixture=}}
        tool: ask_user
        args:
          timeoutSeconds: 60
          questions:
            - {id: deploy_target, header: Deploy, question: 'Where should this deploy?', options: [*staging, {label: Production, description: Every user sees it}]}
            - *checks
            - id: release_note
              header: Note
              question: Which release note label should be used?
              options: [{label: Routine (Recommended), description: Nothing stands out}, {label: Urgent, description: Users must read it}]
      # The system agent gets only the message that is delegated to it, so that has the fixture for its own turn.
      - when: {task: ['target=openclaw\b', openclaw_fixture=chat-secret, &secret 'token (is )?(?P<secret>[\w-]{12,})']}
        tool: openclaw
        args: {message: 'tool search qa check target=openclaw openclaw_fixture=system-store-secret. Store the token {{secret}}.'}
      - when: {task: ['target=openclaw\b', openclaw_fixture=system-store-secret, *secret]}
        tool: openclaw
        args: {action: config_set_ref, path: gateway.remote.token, secret: '{{secret}}'}
      - when: {task: ['target=openclaw\b', openclaw_fixture=logging-level-info]}
        tool: openclaw
        args: {message: 'config set logging.level "info"'}
      - when: {task: 'target=openclaw\b', not: {task: openclaw_fixture=}}
        tool: openclaw
        args: {message: 'Reply exactly `QA-SYSTEM-AGENT-DELEGATE-INFERENCE-OK`, with no tool.'}
