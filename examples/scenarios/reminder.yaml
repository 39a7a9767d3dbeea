title: A reminder fires once
chat:
  - from: "1001"
    say: Remind me of tea
    model:
      call: {tool: automations, args: {action: add, job: {name: tea, schedule: {kind: at, at: "{{in 30s}}"}, sessionTarget: isolated,
        payload: {kind: agentTurn, message: Tea time}, delivery: {mode: announce}}}}
    expect: {later: {includes: Tea time}}
