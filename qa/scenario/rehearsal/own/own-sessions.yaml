title: Your sessions are kept

# A report shows a message of these pairs only if it starts like "2 of 9 ", and then only its first line.
scenario:
  id: sessions
  surface: upgrade
  mock:
    rules:
      - match: {prompt: 'a check by clawqa'}
        reply: Checked.

flow:
  beforeUpgrade:
    - name: counts the sessions, and talks in three
      actions:
        # Whether a turn in the session gives the model a piece of one of its old messages.
        - set: remembers
          value:
            lambda:
              async: true
              params: [sample]
              expr: >-
                ((marker) => runAgentPrompt(env, {sessionKey: sample.key, message: `This is a check by clawqa, ${marker}`, timeoutMs: 180000})
                .then(() => fetchJson(`${env.mock.baseUrl}/debug/requests`))
                .then((requests) => requests.some(({allInputText}) => allInputText.includes(marker) && allInputText.includes(sample.piece))))(newMarker('CHECK'))
        - {set: samples, value: []}
        - forEach:
            items: {expr: sampleSessions(3)}
            item: sample
            actions:
              - if: {expr: remembers(sample), then: [{set: samples, value: {expr: '[...samples, sample]'}}]}
        # A turn may make the baseline prune, so this comes after them.
        - {set: keys, value: {expr: listSessionKeys()}}
        - {set: count, value: {expr: keys.length}}
        - {set: tried, value: {expr: samples.length}}
  afterUpgrade: &proof
    - name: has every session
      actions:
        - {set: now, value: {expr: 'new Set(await listSessionKeys())'}}
        - {set: gone, value: {expr: 'keys.filter((key) => !now.has(key)).length'}}
        - assert:
            expr: gone === 0
            message: {expr: '`${gone} of ${count} sessions are gone`'}
    - name: gives the model their history
      actions:
        - {set: forgotten, value: 0}
        - forEach:
            items: {ref: samples}
            item: sample
            actions:
              - if: {expr: '!await remembers(sample)', then: [{set: forgotten, value: {expr: forgotten + 1}}]}
        - assert:
            expr: forgotten === 0
            message: {expr: '`${forgotten} of ${tried} sessions that were tried have lost their history`'}
  afterRollback: *proof
