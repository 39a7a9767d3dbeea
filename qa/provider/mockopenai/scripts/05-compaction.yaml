# A conversation that overflows once, and summaries of it that go wrong at first.
rules:
  - name: empty-summary
    match: {instructions: &summarizer '^You are a context summarization assistant', input: '(?P<id>QA-COMPACTION-EMPTY-OUTPUT-ONCE-[\w-]+)'}
    reply:
      - {once: true, text: ''}
      - "<% block "sections" . %>## Decisions\nThe long history is summed up.\n\n## Open TODOs\nFinish the current request.\n\n## Constraints/Rules\nDo not repeat completed tool calls.\n\n## Pending user asks\nThe latest request.\n\n## Exact identifiers\n<% end %>{{id}}\nQA-COMPACTION-EMPTY-RECOVERED-SUMMARY"

  - name: reasoning-only-summary
    match: {instructions: *summarizer, input: '(?P<id>QA-COMPACTION-REASONING-ONLY-OUTPUT-ONCE-[\w-]+)'}
    reply:
      - {once: true, reasoning: The summary is still to be written.}
      - "<% template "sections" %>{{id}}\nQA-COMPACTION-REASONING-RECOVERED-SUMMARY"

  - name: long-summary
    match: {instructions: *summarizer, input: QA-COMPACTION-SUMMARY-PRIORITY}
    reply: |-
      ## Decisions
      <% range 160 %>This decision of the conversation must outlast a cut summary. <% end %>QA-SUMMARY-PRIORITY-BODY-END

      ## Open TODOs
      Finish the current request.

      ## Constraints/Rules
      Do not repeat completed tool calls.

      ## Pending user asks
      The latest request.

      ## Exact identifiers
      None.

  - name: overflow
    match:
      overKiB: 96
      afterTool: false
      history: QA-COMPACTION-(EMPTY-OUTPUT-ONCE|REASONING-ONLY-OUTPUT-ONCE|SUMMARY-PRIORITY)
      not: {history: RECOVERED-SUMMARY|PRIORITY-BODY-END}
    reply: &overflow {status: 400, code: context_length_exceeded, error: This model's maximum context length was exceeded.}

  - name: overflow-before-write
    match: {overKiB: 256, afterTool: false, task: compaction retry mutating tool check}
    reply: *overflow
