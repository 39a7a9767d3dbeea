title: The agent posts, reacts to, edits, finds and deletes a message

scenario:
  id: message-action-lifecycle
  surface: message-actions
  category: channels
  capabilities: [message-actions, tools]
  risk: medium
  coverage:
    primary: [channels.message-actions]
  objective: Each action of the agent's message tool takes effect in the channel.
  successCriteria:
    - The notice is posted, gains a reaction, changes its text and is deleted, as the channel records it.
    - Reading and searching return the edited text.
  docsRefs:
    - docs/cli/message.md
    - docs/tools/reactions.md
  codeRefs:
    - src/agents/tools/message-tool-execution.ts
    - src/channels/plugins/message-action-dispatch.ts
  # The coding tool profile leaves the message tool out.
  gatewayConfigPatch:
    tools: {alsoAllow: [message]}
  execution:
    config:
      room: {id: notices, kind: channel, title: Notices}
      timeoutMs: 90000
  mock:
    rules:
      - match: {prompt: 'post the notice "(?P<text>[^"]+)"'}
        calls:
          - {tool: message, args: {action: send, message: '{{text}}'}}
        reply: Posted.
      - match: {prompt: 'react with (?P<emoji>\S+) to message (?P<id>[\w-]+)'}
        calls:
          - {tool: message, args: {action: react, messageId: '{{id}}', emoji: '{{emoji}}'}}
        reply: Reacted.
      - match: {prompt: 'change message (?P<id>[\w-]+) to "(?P<text>[^"]+)"'}
        calls:
          - {tool: message, args: {action: edit, messageId: '{{id}}', message: '{{text}}'}}
        reply: Edited.
      - match: {prompt: 'read message (?P<id>[\w-]+)'}
        calls:
          - {tool: message, args: {action: read, messageId: '{{id}}'}, capture: '(?P<read>Final [\w-]+)'}
          - {tool: message, args: {action: search, query: '{{read}}'}, capture: '(?P<found>Final [\w-]+)'}
        reply: ['Read: {{read}}. Found: {{found}}.', 'That did not work: {{toolExcerpt}}']
      - match: {prompt: 'delete message (?P<id>[\w-]+)'}
        calls:
          - {tool: message, args: {action: delete, messageId: '{{id}}'}}
        reply: Deleted.

flow:
  steps:
    - name: posts a notice
      actions:
        - set: token
          value: {expr: randomUUID()}
        - call: injectInboundMessage
          args:
            - conversation: {ref: config.room}
              senderId: alice
              text: {expr: '`@openclaw post the notice "Draft ${token}"`'}
          saveAs: asked
        # Waits for the reply that ends the turn, which the notice itself is not.
        - &awaitTurn
          call: waitForOutboundMessage
          args:
            - ref: state
            - lambda: {params: [message], expr: 'message.timestamp > asked.timestamp && message.text !== `Draft ${token}`'}
            - ref: config.timeoutMs
          saveAs: reply
        - set: notice
          value: {expr: 'readTransportTranscript(state, {conversationId: config.room.id, direction: "outbound"}).find((message) => message.text === `Draft ${token}`)'}
        - assert:
            expr: notice
            message: {expr: '`expected the notice "Draft ${token}" in ${config.room.id}, but the bot only said: ${reply.text}`'}

    - name: reacts to it
      actions:
        - call: injectInboundMessage
          args:
            - conversation: {ref: config.room}
              senderId: alice
              text: {expr: '`@openclaw react with 👍 to message ${notice.id}`'}
          saveAs: asked
        - *awaitTurn
        - &rereadNotice
          call: readTransportMessage
          args: [{messageId: {ref: notice.id}}]
          saveAs: notice
        - assert:
            expr: notice.reactions.some((reaction) => reaction.emoji === '👍')
            message: {expr: '`expected a 👍 on the notice, got the reactions ${JSON.stringify(notice.reactions)}`'}

    - name: edits it
      actions:
        # The new text is unrelated to the old, so that the next step cannot pass on a stale copy.
        - set: finalText
          value: {expr: '`Final ${randomUUID()}`'}
        - call: injectInboundMessage
          args:
            - conversation: {ref: config.room}
              senderId: alice
              text: {expr: '`@openclaw change message ${notice.id} to "${finalText}"`'}
          saveAs: asked
        - *awaitTurn
        - *rereadNotice
        - assert:
            expr: notice.text === finalText
            message: {expr: '`expected the notice to say "${finalText}", but it says "${notice.text}"`'}

    - name: reads it back and finds it
      actions:
        - call: injectInboundMessage
          args:
            - conversation: {ref: config.room}
              senderId: alice
              text: {expr: '`@openclaw read message ${notice.id}, search for its text, and answer "Read: <text>. Found: <text>."`'}
          saveAs: asked
        - *awaitTurn
        - assert:
            expr: 'reply.text.includes(`Read: ${finalText}`) && reply.text.includes(`Found: ${finalText}`)'
            message: {expr: '`expected both read and search to return "${finalText}", got: ${reply.text}`'}

    - name: deletes it
      actions:
        - call: injectInboundMessage
          args:
            - conversation: {ref: config.room}
              senderId: alice
              text: {expr: '`@openclaw delete message ${notice.id}`'}
          saveAs: asked
        - *awaitTurn
        - *rereadNotice
        - assert:
            expr: notice.deleted
            message: expected the notice to be deleted, but it is still there
