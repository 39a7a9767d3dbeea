title: Your jobs are kept

# The scheduler is off, so none of them runs.
scenario:
  id: jobs
  surface: upgrade

flow:
  beforeUpgrade:
    - name: counts the jobs
      actions:
        - set: describeJobs
          value:
            lambda:
              async: true
              expr: >-
                (await listCronJobs(env)).filter((job) => !job.declarationKey && !job.description?.includes('[managed-by='))
                .map(({name, enabled, schedule, payload, delivery}) => JSON.stringify([
                name, enabled, schedule.kind, schedule.expr, schedule.tz, schedule.everyMs, Date.parse(schedule.at), payload.message ?? payload.text, delivery?.to]))
        - {set: jobs, value: {expr: describeJobs()}}
        - {set: count, value: {expr: jobs.length}}
        - {set: tried, value: {ref: count}}
  afterUpgrade: &proof
    - name: has every job, with its schedule, message and recipient
      actions:
        - {set: now, value: {expr: 'new Set(await describeJobs())'}}
        - {set: gone, value: {expr: 'jobs.filter((job) => !now.has(job)).length'}}
        - assert:
            expr: gone === 0
            message: {expr: '`${gone} of ${count} jobs are gone or changed`'}
  afterRollback: *proof
