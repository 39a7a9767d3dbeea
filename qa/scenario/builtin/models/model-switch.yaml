title: Switching models keeps the conversation

scenario:
  id: model-switch
  surface: models
  category: models
  capabilities: [model-switching, commands]
  risk: medium
  coverage:
    primary: [models.switching]
  objective: The /model command sends later turns to the other model, with the history so far.
  successCriteria:
    - The first turn goes to the primary model only.
    - After /model, the turn goes to the alternate model only, which sees the first turn.
  docsRefs:
    - docs/concepts/models.md
    - docs/tools/slash-commands.md
  codeRefs:
    - src/auto-reply/reply/directive-handling.model.ts
    - src/sessions/model-overrides.ts
  execution:
    # The proof is the mock's journal of requests.
    providerMode: mock-openai
    config:
      room: {id: model-trials, kind: group, title: Model trials}
      timeoutMs: 90000
  mock:
    rules:
      - match: {prompt: 'the password is'}
        reply: Noted.
      - match: {prompt: 'what is the password', history: '(?s).*the password is (?P<password>[\w-]+)'}
        reply: 'The password is {{password}}.'
      - match: {prompt: 'what is the password'}
        reply: Nobody has told me.
      # A Gateway that passes the command on to the model has failed, and a missing rule would hide that.
      - match: {prompt: '/model '}
        reply: That command is not for me.

flow:
  steps:
    - name: asks the primary model first
      actions:
        - set: token
          value: {expr: randomUUID()}
        - call: injectInboundMessage
          args:
            - conversation: {ref: config.room}
              senderId: alice
              text: {expr: '`@openclaw the password is ${token}`'}
          saveAs: asked
        - &awaitReply
          call: waitForOutboundMessage
          args:
            - ref: state
            - lambda: {params: [message], expr: message.timestamp > asked.timestamp}
            - ref: config.timeoutMs
          saveAs: reply
        - &listModelsAsked
          set: modelsAsked
          value:
            expr: >-
              [...new Set((await fetchJson(`${env.mock.baseUrl}/debug/requests`))
              .filter((request) => request.prompt.includes(asked.text)).map((request) => request.model))].join()
        - assert:
            expr: modelsAsked === splitModelRef(env.primaryModel).model
            message: {expr: '`expected only ${env.primaryModel} to be asked, got [${modelsAsked}]`'}

    - name: asks the alternate model after /model
      actions:
        - call: injectInboundMessage
          args:
            - conversation: {ref: config.room}
              senderId: alice
              text: {expr: '`/model ${env.alternateModel}`'}
          saveAs: asked
        - *awaitReply
        - call: injectInboundMessage
          args:
            - conversation: {ref: config.room}
              senderId: alice
              text: '@openclaw what is the password?'
          saveAs: asked
        - *awaitReply
        - *listModelsAsked
        - assert:
            expr: modelsAsked === splitModelRef(env.alternateModel).model
            message: {expr: '`expected only ${env.alternateModel} to be asked, got [${modelsAsked}]`'}
      detailsExpr: modelsAsked

    - name: gives the new model the conversation so far
      actions:
        - assert:
            expr: reply.text.includes(token)
            message: {expr: '`expected the password ${token} from before the switch, got: ${reply.text}`'}
      detailsExpr: reply.text
