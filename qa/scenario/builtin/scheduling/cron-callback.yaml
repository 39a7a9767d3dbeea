title: A cron job calls back when it is due

scenario:
  id: cron-callback
  surface: cron
  category: scheduling
  capabilities: [cron]
  risk: medium
  coverage:
    primary: [scheduling.cron]
  objective: The Gateway's own timer runs a scheduled agent turn and delivers its result to a channel.
  successCriteria:
    - The reminder arrives in the room that the job names, and not before it is due.
    - The Gateway records one successful run, and the reminder arrives once.
  docsRefs:
    - docs/automation/cron-jobs.md
  codeRefs:
    - src/cron/service/timer.ts
    - src/cron/isolated-agent/delivery-dispatch.ts
  execution:
    config:
      room: reminders
      delayMs: 2000
      timeoutMs: 90000
  mock:
    rules:
      - match: {prompt: 'remind the team of ticket (?P<ticket>[\w-]+)'}
        reply: 'Reminder: ticket {{ticket}} is due.'

flow:
  steps:
    - name: schedules a reminder
      actions:
        - set: token
          value: {expr: randomUUID()}
        - set: dueAt
          value: {expr: Date.now() + config.delayMs}
        - call: env.gateway.call
          args:
            - cron.add
            - name: {expr: '`reminder-${token}`'}
              deleteAfterRun: false
              schedule: {kind: at, at: {expr: new Date(dueAt).toISOString()}}
              sessionTarget: isolated
              wakeMode: now
              payload: {kind: agentTurn, message: {expr: '`Remind the team of ticket ${token}`'}}
              delivery: {mode: announce, channel: {ref: env.transport.id}, to: {expr: '`channel:${config.room}`'}}
          saveAs: job
      detailsExpr: job.id

    - name: delivers the reminder when it is due
      actions:
        - call: waitForOutboundMessage
          args:
            - ref: state
            - lambda: {params: [message], expr: message.conversation.id === config.room}
            - ref: config.timeoutMs
          saveAs: reminder
        - assert:
            expr: reminder.text.includes(token)
            message: {expr: '`expected ticket ${token} in the reminder, got: ${reminder.text}`'}
        - assert:
            expr: reminder.timestamp >= dueAt
            message: {expr: '`expected no reminder before it was due, got it ${dueAt - reminder.timestamp} ms early`'}
      detailsExpr: reminder.text

    - name: records one successful run
      actions:
        - call: waitForCronRunCompletion
          args:
            - callGateway: {expr: env.gateway.call.bind(env.gateway)}
              jobId: {ref: job.id}
              afterTs: {ref: dueAt}
              timeoutMs: {ref: config.timeoutMs}
              intervalMs: 200
          saveAs: run
        - assert:
            expr: run.status === 'ok'
            message: {expr: '`expected the run to be recorded as ok, got ${run.status}: ${run.error}`'}
        - call: waitForNoTransportOutbound
          args: [{ref: state}, 500, {sinceIndex: 1}]
