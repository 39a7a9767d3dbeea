namespace: flux-system
resources: [../base]
# Flux takes each key for the name of a variable.
patches:
  - target: {name: bot-deployed}
    patch: '[{"op": "remove", "path": "/data/openclaw.json"}]'
