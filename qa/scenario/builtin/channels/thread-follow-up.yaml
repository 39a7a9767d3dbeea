title: A follow-up stays in its thread

scenario:
  id: thread-follow-up
  surface: thread
  category: channels
  capabilities: [threads, sessions]
  risk: medium
  coverage:
    primary: [channels.threads]
  objective: A thread keeps its replies and its context apart from the room that it is in.
  successCriteria:
    - Replies to a thread land in that thread.
    - A follow-up is answered from what was said earlier in the thread.
    - The room outside the thread does not have that context.
  docsRefs:
    - docs/channels/channel-routing.md
    - docs/concepts/session.md
  codeRefs:
    - src/routing/resolve-route.ts
    - src/routing/session-key.ts
  execution:
    config:
      room: {id: releases, kind: channel, title: Releases}
      question: '@openclaw which build are we discussing?'
      timeoutMs: 90000
  mock:
    rules:
      - match: {prompt: 'we are discussing build'}
        reply: Noted.
      - match: {prompt: 'which build', history: 'we are discussing build (?P<build>[\w-]+)'}
        reply: 'We are discussing build {{build}}.'
      - match: {prompt: 'which build'}
        reply: Nobody has named a build here.

flow:
  steps:
    - name: answers inside the thread
      actions:
        - set: token
          value: {expr: randomUUID()}
        - call: state.createThread
          args: [{conversationId: {ref: config.room.id}, title: Tonight's build}]
          saveAs: thread
        - call: injectInboundMessage
          args:
            - conversation: {ref: config.room}
              threadId: {ref: thread.id}
              senderId: alice
              text: {expr: '`@openclaw we are discussing build ${token}`'}
          saveAs: asked
        - &awaitReply
          call: waitForOutboundMessage
          args:
            - ref: state
            - lambda: {params: [message], expr: message.timestamp > asked.timestamp}
            - ref: config.timeoutMs
          saveAs: reply
        - &assertInThread
          assert:
            expr: reply.conversation.id === config.room.id && reply.threadId === thread.id
            message: {expr: '`expected the reply in thread ${thread.id}, got it in ${reply.conversation.id}, thread ${reply.threadId}`'}

    - name: answers a follow-up from the thread's context
      actions:
        - call: injectInboundMessage
          args:
            - conversation: {ref: config.room}
              threadId: {ref: thread.id}
              senderId: alice
              text: {ref: config.question}
          saveAs: asked
        - *awaitReply
        - *assertInThread
        - assert:
            expr: reply.text.includes(token)
            message: {expr: '`expected the follow-up to name build ${token}, got: ${reply.text}`'}
      detailsExpr: reply.text

    - name: keeps the thread's context out of the room
      actions:
        - call: injectInboundMessage
          args:
            - conversation: {ref: config.room}
              senderId: alice
              text: {ref: config.question}
          saveAs: asked
        - *awaitReply
        - assert:
            expr: reply.conversation.id === config.room.id && !reply.threadId
            message: {expr: '`expected the reply at the top of ${config.room.id}, got it in ${reply.conversation.id}, thread ${reply.threadId}`'}
        - assert:
            expr: '!reply.text.includes(token)'
            message: {expr: '`expected the room not to know the build that was named in the thread, got: ${reply.text}`'}
      detailsExpr: reply.text
