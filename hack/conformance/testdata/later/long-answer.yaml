title: A long answer has its numbered lines
scenario:
  id: long-answer
  surface: later
  codeRefs: [none]
  execution: {retryCount: 0}
flow:
  steps:
    - name: answers
      actions:
        - {sendInbound: {conversation: {id: alice, kind: dm}, senderId: alice, text: 'Telegram long final QA check'}, saveAs: inbound}
        - {call: waitForCompletedQaReply, args: [{ref: state}, {ref: inbound}, 90000], saveAs: reply}
        - assert: >-
            reply.text.split('\n').length === 44 && reply.text.includes(`telegram-long-final-segment-042 ${'x'.repeat(54)}\nTELEGRAM-LONG-FINAL-END`)
