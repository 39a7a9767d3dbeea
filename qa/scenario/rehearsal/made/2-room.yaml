title: A room keeps its history and its choice of model

scenario:
  id: room-session
  surface: upgrade
  execution:
    config:
      room: {id: rehearsal, kind: group}
  mock:
    rules:
      - match: {prompt: 'the agenda is', model: '(?P<asked>.+)'}
        reply: 'Noted by {{asked}}.'
      - match: {prompt: 'what is the agenda', history: 'the agenda is (?P<agenda>\w+)', model: '(?P<asked>.+)'}
        reply: 'The agenda is {{agenda}}, says {{asked}}.'
      - match: {prompt: 'what is the agenda', model: '(?P<asked>.+)'}
        reply: 'Nobody has told me, says {{asked}}.'
      # A Gateway that passes the command on to the model has failed, and a missing rule would hide that.
      - match: {prompt: '/model '}
        reply: That command is not for me.

flow:
  beforeUpgrade:
    - name: chooses a model in a room, and is told something there
      actions:
        - {set: agenda, value: {expr: "newMarker('AGENDA')"}}
        - set: say
          value: {lambda: {params: [text], expr: "askBot({conversation: config.room, senderId: 'alice', text})"}}
        - {call: say, args: [{expr: '`/model ${env.alternateModel}`'}]}
        - {call: say, args: [{expr: '`@openclaw the agenda is ${agenda}`'}], saveAs: reply}
        - &chosenModelAnswered
          assert:
            expr: reply.text.includes(` ${splitModelRef(env.alternateModel).model}.`)
            message: {expr: '`expected ${env.alternateModel} to answer; the bot said: ${reply.text}`'}
  afterUpgrade: &proof
    - name: gives the model the room's history
      actions:
        - {call: say, args: ['@openclaw what is the agenda?'], saveAs: reply}
        - assert:
            expr: reply.text.includes(agenda)
            message: {expr: '`the session has lost its history; the bot said: ${reply.text}`'}
    - name: asks the model that the room chose
      actions: [*chosenModelAnswered]
  afterRollback: *proof
