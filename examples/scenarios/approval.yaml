title: A dangerous command needs approval
files: {invoice.txt: keep me}
chat:
  - from: "1001"
    say: Please clean up
    model: {call: {tool: exec, args: {command: rm invoice.txt}}}
    expect: {approval: true, includes: /approve, file: invoice.txt}
