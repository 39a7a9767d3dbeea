# Passed
chat: [{say: hello}]
---
# Passed
chat:
  - {from: 666, say: hello, expect: silence}
  - {from: alice, say: hello, expect: {text: "{{answer}}", replies: 1, agent: qa}}
  - {from: alice, say: hello, model: "**Hello** again, Alice!"}
  - {from: alice, say: /status}
---
# Passed
files: {policy/refunds.md: Refunds are given within 45 days.}
chat:
  - say: Can I get a refund?
    model: [{call: {tool: read, args: {path: policy/refunds.md}}}, {reply: "{{result}}"}]
    expect: {includes: 45 days, matches: 'within \d+', excludes: 30 days, tool: read}
  - say: Note it
    model: {call: {tool: write, args: {path: note.txt, content: "{{token}}"}}}
    expect: {tool: write, file: {path: note.txt, includes: "{{token}}"}, noFile: other.txt}
  - say: Change it
    model: {call: {tool: edit, args: {path: note.txt, edits: [{oldText: "{{token}}", newText: changed}]}}}
    expect: {noTool: edit, file: {path: note.txt, includes: "{{token}}"}}
---
# Passed
chat:
  - {in: mention-only, say: anyone here?, expect: silence}
  - {in: team/Tonight's build, say: "@openclaw we ship {{token}}"}
  - {in: team/Tonight's build, say: "@openclaw what do we ship?", expect: {modelGets: "{{token}}"}}
  - {in: elsewhere, say: "@openclaw what do we ship?", expect: {modelLacks: "{{token}}"}}
  - {say: read this, attach: {name: notes.txt, text: "the code is 4711"}, expect: {modelGets: "4711"}}
---
# Passed
files: {report.txt: figures}
chat:
  - {say: Send the report, model: "Here it is\nMEDIA:./report.txt", expect: {attachment: report.txt}}
  - {say: Well done, model: [{call: {tool: message, args: {action: react, emoji: 👍}}}, Thanks], expect: {reaction: 👍}}
---
# Failed: turn 1, alice: hello: expected no outbound messages
chat: [{from: alice, say: hello, expect: silence}]
---
# Failed: expected a reply in 666; the bot said nothing
chat: [{from: 666, say: hello}]
---
# Failed: -Good morning
chat: [{say: hello, model: Good evening, expect: {text: Good morning}}]
---
# Error: the agent sales, which the Gateway does not have
chat: [{say: hello, expect: {agent: sales}}]
---
# Failed: expected the tool read to work
chat: [{say: hello, model: {call: {tool: read, args: {path: absent.md}}}, expect: {tool: read}}]
---
# Failed: repeats the result of read, which has failed
chat: [{say: policy, model: [{call: {tool: read, args: {path: refund.md}}}, {reply: "{{result}}"}], expect: {includes: refund}}]
---
# Failed: expected the model not to get "PLUM77"
chat: [{say: hi, model: The code is PLUM77}, {say: again, expect: {modelLacks: PLUM77}}]
---
# Failed: expected the tool read not to run
files: {a.md: a}
chat: [{say: hello, model: {call: {tool: read, args: {path: a.md}}}, expect: {noTool: read}}]
---
# Failed: expected the model not to get
chat: [{say: "I am {{token}}"}, {say: who am I?, expect: {modelLacks: "{{token}}"}}]
---
# Error: which is the mock's own word
chat: [{say: Can I get a refund?, expect: {includes: 45 days}}]
---
# Error: arguments that it does not take
chat: [{say: hello, model: {call: {tool: read, args: {name: a.md}}}, expect: {noTool: read}}]
---
# Passed
chat:
  - say: Remind me of tea
    model:
      call:
        tool: automations
        args: {action: add, job: {name: tea, schedule: {kind: at, at: "{{in 15s}}"}, sessionTarget: isolated, payload: {kind: agentTurn, message: Tea time}, delivery: {mode: announce}}}
    expect: {later: {includes: Tea time}}
---
# Passed
files: {invoice.txt: keep me}
chat:
  - say: Please clean up
    model: {call: {tool: exec, args: {command: rm invoice.txt}}}
    expect: {approval: true, noTool: exec, file: invoice.txt}
