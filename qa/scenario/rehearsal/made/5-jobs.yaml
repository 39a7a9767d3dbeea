title: A recurring job and a pending one keep their appointments

scenario:
  id: jobs
  surface: upgrade
  execution:
    config:
      room: appointments
      dayMs: 86400000
      timeoutMs: 60000
  mock:
    rules:
      - match: {prompt: 'announce (?P<what>(DAILY|PENDING)_\w+)'}
        reply: 'It is time for {{what}}.'

flow:
  beforeUpgrade:
    - name: adds a recurring job and a pending one
      actions:
        - set: add
          value:
            lambda:
              params: [name, schedule]
              expr: >-
                env.gateway.call('cron.add', {name, schedule, deleteAfterRun: false, sessionTarget: 'isolated', wakeMode: 'now',
                payload: {kind: 'agentTurn', message: `Announce ${name}`},
                delivery: {mode: 'announce', channel: env.transport.id, to: `channel:${config.room}`}})
        - set: find
          value: {lambda: {async: true, params: [job], expr: "(await listCronJobs(env)).find((other) => other.name === job.name)"}}
        - set: announcements
          value:
            lambda:
              params: [job]
              expr: "readTransportTranscript(state, {conversationId: config.room, direction: 'outbound'}).filter((message) => message.text.includes(job.name))"
        # Neither is due during the rehearsal, so that each stage finds them as they were left.
        - {set: daily, value: {expr: "add(newMarker('DAILY'), {kind: 'every', everyMs: config.dayMs})"}}
        - {set: dueAt, value: {expr: "Date.now() + config.dayMs"}}
        - {set: pending, value: {expr: "add(newMarker('PENDING'), {kind: 'at', at: new Date(dueAt).toISOString()})"}}
  afterUpgrade:
    - &recurs
      name: runs the recurring job once
      actions:
        - {call: find, args: [{ref: daily}], saveAs: job}
        - assert: {expr: job !== undefined, message: the recurring job is gone}
        - assert:
            expr: job.enabled && job.state.nextRunAtMs > Date.now() && job.state.nextRunAtMs < Date.now() + 2 * config.dayMs
            message: the recurring job is no longer scheduled
        - {set: since, value: {expr: Date.now()}}
        - {call: env.gateway.call, args: [cron.run, {id: {ref: job.id}, mode: force}, {timeoutMs: {ref: config.timeoutMs}}]}
        - &ran
          call: waitForCronRunCompletion
          args: [{jobId: {ref: job.id}, afterTs: {ref: since}, timeoutMs: {ref: config.timeoutMs}, intervalMs: 200}]
          saveAs: run
        - &deliveredOnce
          assert:
            expr: run.status === 'ok' && announcements(job).length === 1
            message: {expr: '`expected one announcement, got ${announcements(job).length}; the run ended as ${run.status}: ${run.error}`'}
    - name: fires the pending job once
      actions:
        - {call: find, args: [{ref: pending}], saveAs: job}
        - assert: {expr: job !== undefined, message: the pending job is gone}
        - assert:
            expr: job.enabled && job.state.nextRunAtMs === dueAt && !job.state.lastRunAtMs
            message: the pending job is no longer due at its time
        # Only its time is brought forward. The Gateway's own timer then runs what was stored.
        - {set: since, value: {expr: Date.now()}}
        - call: env.gateway.call
          args: [cron.update, {id: {ref: job.id}, patch: {schedule: {kind: at, at: {expr: "new Date(since + 1000).toISOString()"}}}}]
        - *ran
        - *deliveredOnce
  afterRollback:
    - *recurs
