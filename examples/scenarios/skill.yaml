title: The bot uses the refund skill
chat:
  - from: "1001"
    say: Can I get a refund?
    model:
      - call: {tool: read, args: {path: skills/refund-policy/SKILL.md}}
      - reply: "{{result}}"
    expect: {includes: 45 days, modelGets: <name>refund-policy</name>}
