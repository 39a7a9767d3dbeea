title: failed-run
# A run that no chat message began fails, and nothing waits for it
scenario:
  id: failed-run
  surface: dm
  mock:
    rules:
      - {match: {task: question}, reply: {error: boom, status: 400}}
flow:
  steps:
    - name: check
      actions:
        - call: env.gateway.call
          args: [agent, {sessionKey: 'agent:qa:side', message: question, idempotencyKey: {expr: randomUUID()}}]
          saveAs: run
        - assert: run.status === 'accepted'
