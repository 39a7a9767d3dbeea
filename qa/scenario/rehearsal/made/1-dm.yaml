title: A DM keeps its history

scenario:
  id: dm-history
  surface: upgrade
  execution:
    config:
      chat: {id: alice, kind: direct}
  mock:
    rules:
      - match: {prompt: 'my parcel is'}
        reply: Noted.
      - match: {prompt: 'which is my parcel', history: 'my parcel is (?P<parcel>\w+)'}
        reply: 'Your parcel is {{parcel}}.'
      - match: {prompt: 'which is my parcel'}
        reply: You have not told me.

flow:
  beforeUpgrade:
    - name: is told something in a DM
      actions:
        - {set: parcel, value: {expr: "newMarker('PARCEL')"}}
        - call: askBot
          args: [{conversation: {ref: config.chat}, senderId: alice, text: {expr: '`My parcel is ${parcel}`'}}]
  afterUpgrade: &proof
    - name: gives the model the DM's history
      actions:
        - call: askBot
          args: [{conversation: {ref: config.chat}, senderId: alice, text: 'Which is my parcel?'}]
          saveAs: reply
        - assert:
            expr: reply.text.includes(parcel)
            message: {expr: '`the session has lost its history; the bot said: ${reply.text}`'}
  afterRollback: *proof
