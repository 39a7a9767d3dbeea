title: expected-failure
# The model's error is what the scenario is about
scenario:
  id: expected-failure
  surface: dm
  mock:
    rules:
      - {match: {task: question}, reply: {error: boom, status: 400}}
flow:
  steps:
    - name: check
      actions:
        - sendInbound: {conversation: {id: alice, kind: direct}, senderId: alice, text: question}
        - call: waitForFailedTurn
          saveAs: notice
        - assert: notice.text.length > 0
