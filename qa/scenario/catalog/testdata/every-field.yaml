title: Every field
scenario:
  id: every-field
  surface: dm
  surfaces: [dm, channel]
  objective: Use the whole format once.
  successCriteria: [It parses.]
  category: chat
  capabilities: [threads]
  risk: high
  riskLevel: severe
  lane: {smoke: true, tier: fast}
  coverage: {primary: [channels.dm], secondary: [channels.qa-channel]}
  docsRefs: [docs/a.md]
  codeRefs: [src/a.ts]
  regressionRefs: [r1]
  runtimeParityTier: standard
  runtimePairLane: core
  runtimeParityUsage: {expectation: not-applicable, reason: none}
  plugins: [b, a, b]
  gatewayConfigPatch: {tools: {deny: null, note: {expr: literal}}}
  gatewayRuntime: {forwardHostHome: true, preserveDebugArtifacts: true, env: {A: "1"}}
  mock: {rules: []}
  execution:
    kind: flow
    summary: All of it.
    channels: [qa-channel, slack]
    providerMode: mock-openai
    runtime: openclaw
    timeoutMs: 1500
    retryCount: 0
    suiteIsolation: isolated
    isolationReason: It says so.
    since: {release: 2026.8.1, feature: audits}
    transportPolicy: {requireGroupMention: true, senderAllowlist: [alice], topLevelReplies: true}
    config: {zeta: on, replyAny: [héllo]}
flow:
  steps:
    - name: all actions
      actions:
        - call: a.b
          args: [1, {z: {ref: x.y}, a: [{expr: "1 + 1"}]}, {expr: data, other: null}]
          saveAs: out
        - set: f
          value: {lambda: {params: [m], async: true, expr: await m}}
        - assert: out
        - assert: {expr: out, message: no}
        - if:
            expr: out
            then: [{throw: text}]
            else: [{throw: {expr: error, message: {ref: why}}}]
        - forEach: {items: [], item: it, index: i, actions: [{set: v}]}
        - try: {actions: [{resetTransport: true}], catchAs: error, catch: []}
        - try: {actions: [{sendInbound: {text: hi}, saveAs: sent}], finally: [{waitForNoOutbound: {}}]}
      detailsExpr: |
        out
          .text
