# Work on files in the agent's workspace.
rules:
  - name: release-audit
    match: {task: release readiness audit for the small project}
    calls:
      - {tool: read, args: {path: audit-fixture/README.md}}
      - tool: read
        args: {path: audit-fixture/docs/current-readiness-checklist.md}
        capture: '`(?P<absent>ui/[^`]+)`'
      - tool: write
        args:
          path: audit-fixture/release-audit.json
          content: |
            {"verified": false, "findings": [
              {"id": "REL-GATEWAY-417", "source": "src/gateway/reconnect.ts", "status": "follow-up"},
              {"id": "REL-CHANNEL-238", "source": "src/channels/delivery.ts", "status": "follow-up"},
              {"id": "REL-CRON-904", "source": "src/scheduling/cron.ts", "status": "ready"},
              {"id": "REL-MEMORY-552", "source": "src/memory/recall.ts", "status": "follow-up"},
              {"id": "REL-PLUGIN-319", "source": "src/plugins/runtime.ts", "status": "ready"},
              {"id": "REL-INSTALL-846", "source": "install/update.ts", "status": "ready"},
              {"id": "REL-DOCS-611", "source": "docs/operator-notes.md", "status": "follow-up"},
              {"id": null, "source": "{{absent}}", "status": "blocked"}
            ]}
      - tool: write
        args:
          path: audit-fixture/release-handoff.md
          content: |
            # Release handoff

            - Ready: REL-CRON-904, REL-PLUGIN-319, REL-INSTALL-846
            - To follow up: REL-GATEWAY-417, REL-CHANNEL-238, REL-MEMORY-552, REL-DOCS-611
            - Blocked: the checklist names {{absent}}, which is missing
    reply:
      when: &written {toolFailed: false}
      text: RELEASE-AUDIT-COMPLETE

  - name: repo-contract
    match: {task: repo contract followthrough check}
    calls:
      - {tool: read, args: {path: AGENT.md}}
      - {tool: read, args: {path: SOUL.md}}
      - {tool: read, args: {path: FOLLOWTHROUGH_INPUT.md}, capture: 'Evidence path: (?P<evidence>.+)'}
      - tool: write
        args:
          path: repo-contract-summary.txt
          content: |
            The repo contract was followed.
            Evidence path: {{evidence}}
    reply:
      when: *written
      text: |-
        Read: AGENT.md, SOUL.md, FOLLOWTHROUGH_INPUT.md
        Wrote: repo-contract-summary.txt
        Status: complete

  - name: build-a-game
    match: {task: lobster invaders}
    calls:
      - {tool: read, args: {path: QA_KICKOFF_TASK.md}}
      - tool: write
        args:
          path: lobster-invaders.html
          content: |
            <!doctype html>
            <meta charset="utf-8">
            <title>Lobster Invaders</title>
            <h1>Lobster Invaders</h1>
            <button onclick="this.nextElementSibling.value++">🦞</button> <output>0</output>
    reply:
      when: *written
      text: 'Protocol note: Lobster Invaders is in lobster-invaders.html.'

  # Compaction can remove the prompt, so the tool results identify this script too.
  - name: write-under-compaction
    match:
      any:
        - task: compaction retry mutating tool check
        - toolOutput: 'compaction retry evidence block|Successfully wrote .*compaction-retry-summary\.txt'
    calls:
      # A file that seeds a long history in its place names no file to read.
      - {when: {task: COMPACTION_RETRY_CONTEXT}, tool: read, args: {path: COMPACTION_RETRY_CONTEXT.md}}
      - tool: write
        args: {path: compaction-retry-summary.txt, content: "Replay safety: unsafe after write.\n"}
    reply:
      when: *written
      text: 'Protocol note: replay unsafe after write.'

  - name: discovery-report
    match: {task: 'worked, failed, blocked|source and docs'}
    calls:
      - {tool: read, args: {path: repo/qa/scenarios/index.yaml}}
    reply:
      when: {toolFailed: false}
      text: |-
        Worked: read repo/qa/scenarios/index.yaml.
        Failed: nothing.
        Blocked: nothing.
        Follow-up: add scenarios for a config rollback and for a reconnect in mid-turn.
