title: Your paired senders stay paired

scenario:
  id: pairings
  surface: upgrade
  mock:
    rules:
      - match: {prompt: 'let me in'}
        reply: Come in.

flow:
  beforeUpgrade:
    - name: counts the paired senders, and speaks as up to 20
      actions:
        # qa-channel judges such a sender by the pairings of the channel that the id names.
        - set: isPaired
          value:
            lambda:
              params: [sender]
              expr: >-
                askBot({conversation: {id: 'paired', kind: 'direct'}, senderId: `paired:${sender.channel}:${sender.account}:${sender.id}`, text: 'Let me in'})
                .then((reply) => reply.text.includes('Come in.'))
        - {set: stored, value: {expr: listPairedSenders()}}
        - {set: count, value: {expr: stored.length}}
        - {set: samples, value: []}
        - forEach:
            items: {expr: 'stored.slice(0, 20)'}
            item: sender
            actions:
              - if: {expr: isPaired(sender), then: [{set: samples, value: {expr: '[...samples, sender]'}}]}
        - {set: tried, value: {expr: samples.length}}
  afterUpgrade: &proof
    - name: answers each of them
      actions:
        - {set: refused, value: 0}
        - forEach:
            items: {ref: samples}
            item: sender
            actions:
              - if: {expr: '!await isPaired(sender)', then: [{set: refused, value: {expr: refused + 1}}]}
        - assert:
            expr: refused === 0
            message: {expr: '`${refused} of ${tried} senders that were tried are no longer paired`'}
  afterRollback: *proof
