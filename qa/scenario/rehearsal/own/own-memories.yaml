title: Your memories are kept

scenario:
  id: memories
  surface: upgrade
  mock:
    rules:
      - match: {prompt: 'search your memory for (?P<words>[\pL\pN ]+)'}
        calls: [{tool: memory_search, args: {query: '{{words}}', minScore: 0}}]
        reply: Searched.

flow:
  beforeUpgrade:
    - name: counts the memory files, and searches for three
      actions:
        - set: listFiles
          value:
            lambda:
              async: true
              expr: >-
                ((top) => (top.includes('memory') ? fs.readdir(path.join(env.gateway.workspaceDir, 'memory'), {recursive: true}) : Promise.resolve([]))
                .then((below) => [...top.filter((name) => name === 'MEMORY.md'), ...below.filter((name) => name.endsWith('.md')).map((name) => `memory/${name}`)])
                )(await fs.readdir(env.gateway.workspaceDir))
        # Whether a search for the file's longest words gives the model the file's name.
        - set: finds
          value:
            lambda:
              params: [sample]
              expr: >-
                askBot({conversation: {id: 'alice', kind: 'direct'}, senderId: 'alice', text: `Search your memory for ${sample.words}.`})
                .then(() => fetchJson(`${env.mock.baseUrl}/debug/requests`))
                .then((requests) => requests.some(({prompt, toolOutput}) => prompt.includes(sample.words) && toolOutput?.includes(sample.name)))
        - {set: files, value: {expr: listFiles()}}
        - {set: count, value: {expr: files.length}}
        - {set: samples, value: []}
        - forEach:
            items: {expr: 'files.slice(-3)'}
            item: name
            actions:
              - set: words
                value:
                  expr: >-
                    (await fs.readFile(path.join(env.gateway.workspaceDir, name), 'utf8')).slice(0, 400).split(/[\s!-\/:-@\[-`{-~]+/)
                    .sort((a, b) => b.length - a.length).slice(0, 2).join(' ').trim()
              - if: {expr: 'words !== "" && await finds({name, words})', then: [{set: samples, value: {expr: '[...samples, {name, words}]'}}]}
        - {set: tried, value: {expr: samples.length}}
  afterUpgrade: &proof
    - name: has every memory file
      actions:
        - {set: now, value: {expr: 'new Set(await listFiles())'}}
        - {set: gone, value: {expr: 'files.filter((name) => !now.has(name)).length'}}
        - assert:
            expr: gone === 0
            message: {expr: '`${gone} of ${count} memory files are gone`'}
    - name: finds them
      actions:
        - {set: missed, value: 0}
        - forEach:
            items: {ref: samples}
            item: sample
            actions:
              # A Gateway may index in the background, and find nothing until it has.
              - if:
                  expr: '!await finds(sample) && !await sleep(10000).then(() => finds(sample))'
                  then: [{set: missed, value: {expr: missed + 1}}]
        - assert:
            expr: missed === 0
            message: {expr: '`${missed} of ${tried} memories that were searched for are not found`'}
  afterRollback: *proof
