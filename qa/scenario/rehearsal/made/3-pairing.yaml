title: A paired sender stays paired

scenario:
  id: pairing
  surface: upgrade
  mock:
    rules:
      - match: {prompt: 'let me in'}
        reply: Come in.

flow:
  beforeUpgrade:
    - name: pairs a new sender
      actions:
        # On qa-channel a sender with this prefix always needs pairing.
        - set: knock
          value: {lambda: {expr: "askBot({conversation: {id: 'newcomer', kind: 'direct'}, senderId: 'pairing:newcomer', text: 'Let me in'})"}}
        - {call: knock, saveAs: challenge}
        - {set: code, value: {expr: "/^Pairing code: (\\w+)/.exec(challenge.text)?.[1]"}}
        - assert:
            expr: code
            message: {expr: '`expected a pairing code; the bot said: ${challenge.text}`'}
        - {call: approvePairing, args: [{ref: code}]}
    - &answered
      name: answers the paired sender
      actions:
        - {call: knock, saveAs: reply}
        - assert:
            expr: reply.text.includes('Come in.')
            message: the sender is not paired, and is asked to pair
  afterUpgrade: [*answered]
  afterRollback: [*answered]
