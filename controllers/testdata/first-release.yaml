# All that the manager of the first release (commit 9129f9c) had stored at one moment, with the stand-in runners of these
# tests: a comparison and a scenario that had finished, and a suite with a lease and an attempt in flight.
# The data of two Secrets is left out, because it looks like keys. Never edit or regenerate this file.
---
apiVersion: clawqa.dev/v1alpha1
kind: QASuite
metadata:
  creationTimestamp: "2027-01-02T19:50:14Z"
  generation: 1
  name: finished
  namespace: test-lnxcp
  uid: 7ae1e136-5d3f-4a70-89d6-f37dd4bdc84a
spec:
  compareWith:
    gateway:
      image: example.test/openclaw:old
  concurrency: 4
  gateway:
    configFrom:
      secret:
        name: bot
    installDir: /app
  isolation: Auto
  provider:
    mode: mock-openai
  retries: 0
  sources:
  - configMap:
      name: files
  timeout: 1h
  transport:
    driver: qa-channel
status:
  artifacts:
    configMaps: clawqa.dev/owner-uid=7ae1e136-5d3f-4a70-89d6-f37dd4bdc84a,clawqa.dev/run=1,clawqa.dev/suite=finished,clawqa.dev/artifact
  baselineGateway:
    digest: sha256:old
    version: 2026.9.6
  cancelled: 0
  comparison:
    changes:
    - baseline: Passed
      candidate: Failed
      change: Regressed
      id: bad
    fixed: 0
    regressed: 1
    stillFailing: 0
    unchanged: 1
    undecided: 0
  completionTime: "2027-01-02T19:50:16Z"
  conditions:
  - lastTransitionTime: "2027-01-02T19:50:16Z"
    message: '1 regressed, 0 still failing, 0 fixed, 1 unchanged; bad: step "the step":
      expected a marker'
    observedGeneration: 1
    reason: Regressed
    status: "False"
    type: Ready
  - lastTransitionTime: "2027-01-02T19:50:16Z"
    message: ""
    observedGeneration: 1
    reason: Regressed
    status: "True"
    type: Finished
  - lastTransitionTime: "2027-01-02T19:50:16Z"
    message: '1 regressed, 0 still failing, 0 fixed, 1 unchanged; bad: step "the step":
      expected a marker'
    observedGeneration: 1
    reason: Regressed
    status: "True"
    type: Stalled
  errored: 0
  failed: 1
  failures:
  - id: bad
    message: expected a marker
    phase: Failed
    reason: StepFailed
    scenario: finished-bad-45d979e8
    step: the step
    transcript: 'ASSISTANT bot: something else'
  flaky: 0
  gateway:
    digest: sha256:abc
    version: 2026.9.6
  history:
  - completionTime: "2027-01-02T19:50:16Z"
    errored: 0
    failed: 1
    flaky: 0
    gateway:
      digest: sha256:abc
      version: 2026.9.6
    message: '1 regressed, 0 still failing, 0 fixed, 1 unchanged; bad: step "the step":
      expected a marker'
    number: 1
    passed: 1
    phase: Failed
    reason: Regressed
    startTime: "2027-01-02T19:50:14Z"
    total: 2
    trigger: Change
  observedGeneration: 1
  passed: 1
  phase: Failed
  run:
    deadline: "2027-01-02T20:50:15Z"
    id: b37b64eff7981d95b7cb83b06fdd4776
    images:
      gateway: example.test/openclaw:1
      harness: example.test/clawqa:1
    number: 1
  skipped: 0
  spans:
  - booting: "2027-01-02T19:50:14.948944Z"
    ended: "2027-01-02T19:50:15.812446Z"
    ending: "2027-01-02T19:50:15.178495Z"
    name: finished-abba4014
    opened: "2027-01-02T19:50:14.000000Z"
  - booting: "2027-01-02T19:50:15.112593Z"
    ended: "2027-01-02T19:50:15.870794Z"
    ending: "2027-01-02T19:50:15.241751Z"
    name: finished-839d542f
    opened: "2027-01-02T19:50:14.000000Z"
  - booting: "2027-01-02T19:50:15.314484Z"
    ended: "2027-01-02T19:50:15.995382Z"
    ending: "2027-01-02T19:50:15.378066Z"
    name: finished-e024483e
    opened: "2027-01-02T19:50:15.000000Z"
  startTime: "2027-01-02T19:50:14Z"
  timings:
  - group: 44136fa355b3678a1146ad16f7e8649e
    scenarios: 2
    totalMs: 2
  - group: 81b02a5129ed2a875e5e2bd042490191
    scenarios: 2
    totalMs: 2
  total: 2
  trigger: Change
---
apiVersion: clawqa.dev/v1alpha1
kind: QASuite
metadata:
  creationTimestamp: "2027-01-02T19:50:16Z"
  generation: 1
  name: suite
  namespace: test-lnxcp
  uid: 589f2d75-ae52-4636-ac20-c7ca3129ab53
spec:
  concurrency: 4
  credentials:
    kind: telegram
    source: pool
  gateway:
    configFrom:
      secret:
        name: bot
    installDir: /app
  isolation: Auto
  provider:
    mode: mock-openai
  retries: 0
  sources:
  - inline: "title: Title of before\nscenario:\n  id: before\n  surface: dm\n  \nflow:\n
      \ steps:\n    - name: the step\n      actions:\n        - assert: 'true'\n"
  - inline: "title: Title of in-flight\nscenario:\n  id: in-flight\n  surface: dm\n
      \ \nflow:\n  steps:\n    - name: the step\n      actions:\n        - assert:
      'true'\n"
  - inline: "title: Title of waiting\nscenario:\n  id: waiting\n  surface: dm\n  \nflow:\n
      \ steps:\n    - name: the step\n      actions:\n        - assert: 'true'\n"
  - inline: |
      title: Title of skipped
      scenario:
        id: skipped
        surface: dm
        execution: {config: {requiredProviderMode: live-frontier}}
      flow:
        steps:
          - name: the step
            actions:
              - assert: 'true'
  timeout: 876000h0m0s
  transport:
    driver: qa-channel
status:
  cancelled: 0
  conditions:
  - lastTransitionTime: "2027-01-02T19:50:16Z"
    message: 1 of 4 passed, 1 skipped
    observedGeneration: 1
    reason: Running
    status: Unknown
    type: Ready
  - lastTransitionTime: "2027-01-02T19:50:16Z"
    message: ""
    observedGeneration: 1
    reason: Running
    status: "False"
    type: Finished
  - lastTransitionTime: "2027-01-02T19:50:16Z"
    message: 1 of 4 passed, 1 skipped
    observedGeneration: 1
    reason: Running
    status: "True"
    type: Reconciling
  errored: 0
  failed: 0
  flaky: 0
  gateway:
    digest: sha256:abc
    version: 2026.9.6
  labs:
  - name: suite-879573ae
    phase: Ready
    run: 1
    uid: 8e988507-1567-4518-8c2a-6b982e1ce819
  observedGeneration: 1
  passed: 1
  phase: Running
  run:
    deadline: "2126-12-09T19:50:17Z"
    id: 73196a566295eb20a96f7d4e1751b4fd
    images:
      gateway: example.test/openclaw:1
      harness: example.test/clawqa:1
    number: 1
  skipped: 1
  spans:
  - booting: "2027-01-02T19:50:16.317694Z"
    name: suite-879573ae
    opened: "2027-01-02T19:50:16.000000Z"
  startTime: "2027-01-02T19:50:16Z"
  total: 4
  trigger: Change
---
apiVersion: clawqa.dev/v1alpha1
kind: QAScenario
metadata:
  creationTimestamp: "2027-01-02T19:50:14Z"
  generation: 1
  name: alone
  namespace: test-lnxcp
  uid: e8443913-2fd1-4553-aed5-f2ceb6959f7e
spec:
  definition: "title: Title of alone\nscenario:\n  id: alone\n  surface: dm\n  \nflow:\n
    \ steps:\n    - name: the step\n      actions:\n        - assert: 'true'\n"
  gateway:
    configFrom:
      secret:
        name: bot
    installDir: /app
  provider:
    mode: mock-openai
  retries: 0
  timeout: 1h
  transport:
    driver: qa-channel
status:
  artifacts:
    configMaps: clawqa.dev/owner-uid=e8443913-2fd1-4553-aed5-f2ceb6959f7e,clawqa.dev/run=1,clawqa.dev/artifact
  attempts:
  - completionTime: "2027-01-02T19:50:14.886991Z"
    lab: alone-0754f7e8
    labUID: fd500ed1-3882-4141-a103-f1ff2176fd33
    phase: Passed
    retiresLab: true
    startTime: "2027-01-02T19:50:14.886991Z"
  completionTime: "2027-01-02T19:50:15Z"
  conditions:
  - lastTransitionTime: "2027-01-02T19:50:15Z"
    message: every step passed
    observedGeneration: 1
    reason: Passed
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-02T19:50:15Z"
    message: ""
    observedGeneration: 1
    reason: Passed
    status: "True"
    type: Finished
  gateway:
    digest: sha256:abc
    version: 2026.9.6
  observedGeneration: 1
  phase: Passed
  run:
    deadline: "2027-01-02T20:50:15Z"
    id: 064402f0c3366152c3d34a9bf159b14f
    images:
      gateway: example.test/openclaw:1
      harness: example.test/clawqa:1
    number: 1
  spans:
  - booting: "2027-01-02T19:50:14.796406Z"
    ended: "2027-01-02T19:50:15.534500Z"
    ending: "2027-01-02T19:50:15.085185Z"
    name: alone-0754f7e8
    opened: "2027-01-02T19:50:14.000000Z"
  startTime: "2027-01-02T19:50:14Z"
  steps:
  - name: the step
    status: pass
---
apiVersion: clawqa.dev/v1alpha1
kind: QAScenario
metadata:
  annotations:
    clawqa.dev/id: bad
    clawqa.dev/isolated: "false"
    clawqa.dev/position: "1"
    clawqa.dev/setup: 44136fa355b3678a1146ad16f7e8649e
    clawqa.dev/source: configmap/files/bad.yaml
  creationTimestamp: "2027-01-02T19:50:14Z"
  generation: 1
  labels:
    clawqa.dev/owner-uid: 7ae1e136-5d3f-4a70-89d6-f37dd4bdc84a
    clawqa.dev/run: "1"
    clawqa.dev/suite: finished
  name: finished-bad-45d979e8
  namespace: test-lnxcp
  ownerReferences:
  - apiVersion: clawqa.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: QASuite
    name: finished
    uid: 7ae1e136-5d3f-4a70-89d6-f37dd4bdc84a
  uid: 6b4c2f6c-b8e2-40f0-881b-8eb6016cd710
spec:
  definition: "title: Title of bad\nscenario:\n  id: bad\n  surface: dm\n  \nflow:\n
    \ steps:\n    - name: the step\n      actions:\n        - assert: 'true'\n"
  gateway:
    configFrom:
      secret:
        name: bot
    image: example.test/openclaw:1
    installDir: /app
  provider:
    mode: mock-openai
  retries: 0
  timeout: 1h0m0s
  transport:
    driver: qa-channel
status:
  attempts:
  - completionTime: "2027-01-02T19:50:15.105447Z"
    evidence: finished-evidence-fc5d395f
    lab: finished-839d542f
    labUID: 2660db33-2f86-4740-b5a8-6195a2c782bc
    message: expected a marker
    phase: Failed
    reason: StepFailed
    retiresLab: true
    startTime: "2027-01-02T19:50:15.105447Z"
    step: the step
  completionTime: "2027-01-02T19:50:15Z"
  conditions:
  - lastTransitionTime: "2027-01-02T19:50:15Z"
    message: 'step "the step": expected a marker'
    observedGeneration: 1
    reason: StepFailed
    status: "False"
    type: Ready
  - lastTransitionTime: "2027-01-02T19:50:15Z"
    message: ""
    observedGeneration: 1
    reason: StepFailed
    status: "True"
    type: Finished
  - lastTransitionTime: "2027-01-02T19:50:15Z"
    message: 'step "the step": expected a marker'
    observedGeneration: 1
    reason: StepFailed
    status: "True"
    type: Stalled
  gateway:
    digest: sha256:abc
  observedGeneration: 1
  phase: Failed
  startTime: "2027-01-02T19:50:14Z"
  step: the step
  steps:
  - details: expected a marker
    name: the step
    status: fail
  transcript: 'ASSISTANT bot: something else'
---
apiVersion: clawqa.dev/v1alpha1
kind: QAScenario
metadata:
  annotations:
    clawqa.dev/id: bad
    clawqa.dev/isolated: "false"
    clawqa.dev/position: "0"
    clawqa.dev/setup: 81b02a5129ed2a875e5e2bd042490191
    clawqa.dev/source: configmap/files/bad.yaml
  creationTimestamp: "2027-01-02T19:50:14Z"
  generation: 1
  labels:
    clawqa.dev/baseline: "true"
    clawqa.dev/owner-uid: 7ae1e136-5d3f-4a70-89d6-f37dd4bdc84a
    clawqa.dev/run: "1"
    clawqa.dev/suite: finished
  name: finished-bad-baseline-2f6bf36a
  namespace: test-lnxcp
  ownerReferences:
  - apiVersion: clawqa.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: QASuite
    name: finished
    uid: 7ae1e136-5d3f-4a70-89d6-f37dd4bdc84a
  uid: 2d9d5463-c5a5-43b9-90ef-d9e17463dc4b
spec:
  definition: "title: Title of bad\nscenario:\n  id: bad\n  surface: dm\n  \nflow:\n
    \ steps:\n    - name: the step\n      actions:\n        - assert: 'true'\n"
  gateway:
    configFrom:
      secret:
        name: bot
    image: example.test/openclaw:old
    installDir: /app
  provider:
    mode: mock-openai
  retries: 0
  timeout: 1h0m0s
  transport:
    driver: qa-channel
status:
  attempts:
  - completionTime: "2027-01-02T19:50:14.963693Z"
    lab: finished-abba4014
    labUID: a483738b-8033-44ba-b860-b070545b60c8
    phase: Passed
    startTime: "2027-01-02T19:50:14.963693Z"
  completionTime: "2027-01-02T19:50:14Z"
  conditions:
  - lastTransitionTime: "2027-01-02T19:50:14Z"
    message: every step passed
    observedGeneration: 1
    reason: Passed
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-02T19:50:14Z"
    message: ""
    observedGeneration: 1
    reason: Passed
    status: "True"
    type: Finished
  gateway:
    digest: sha256:old
  observedGeneration: 1
  phase: Passed
  startTime: "2027-01-02T19:50:14Z"
  steps:
  - name: the step
    status: pass
---
apiVersion: clawqa.dev/v1alpha1
kind: QAScenario
metadata:
  annotations:
    clawqa.dev/id: good
    clawqa.dev/isolated: "false"
    clawqa.dev/position: "3"
    clawqa.dev/setup: 44136fa355b3678a1146ad16f7e8649e
    clawqa.dev/source: configmap/files/chat/good.yaml
  creationTimestamp: "2027-01-02T19:50:14Z"
  generation: 1
  labels:
    clawqa.dev/owner-uid: 7ae1e136-5d3f-4a70-89d6-f37dd4bdc84a
    clawqa.dev/run: "1"
    clawqa.dev/suite: finished
  name: finished-good-090362a4
  namespace: test-lnxcp
  ownerReferences:
  - apiVersion: clawqa.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: QASuite
    name: finished
    uid: 7ae1e136-5d3f-4a70-89d6-f37dd4bdc84a
  uid: b720dc1c-c96f-4cbf-acdd-64e4ba17bd40
spec:
  definition: "title: Title of good\nscenario:\n  id: good\n  surface: dm\n  \nflow:\n
    \ steps:\n    - name: the step\n      actions:\n        - assert: 'true'\n"
  gateway:
    configFrom:
      secret:
        name: bot
    image: example.test/openclaw:1
    installDir: /app
  provider:
    mode: mock-openai
  retries: 0
  timeout: 1h0m0s
  transport:
    driver: qa-channel
status:
  attempts:
  - completionTime: "2027-01-02T19:50:15.325505Z"
    lab: finished-e024483e
    labUID: 7f4e2310-d31e-4bb1-a7aa-a6747b7bb289
    phase: Passed
    retiresLab: true
    startTime: "2027-01-02T19:50:15.325505Z"
  completionTime: "2027-01-02T19:50:15Z"
  conditions:
  - lastTransitionTime: "2027-01-02T19:50:15Z"
    message: every step passed
    observedGeneration: 1
    reason: Passed
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-02T19:50:15Z"
    message: ""
    observedGeneration: 1
    reason: Passed
    status: "True"
    type: Finished
  gateway:
    digest: sha256:abc
    version: 2026.9.6
  observedGeneration: 1
  phase: Passed
  startTime: "2027-01-02T19:50:15Z"
  steps:
  - name: the step
    status: pass
---
apiVersion: clawqa.dev/v1alpha1
kind: QAScenario
metadata:
  annotations:
    clawqa.dev/id: good
    clawqa.dev/isolated: "false"
    clawqa.dev/position: "2"
    clawqa.dev/setup: 81b02a5129ed2a875e5e2bd042490191
    clawqa.dev/source: configmap/files/chat/good.yaml
  creationTimestamp: "2027-01-02T19:50:14Z"
  generation: 1
  labels:
    clawqa.dev/baseline: "true"
    clawqa.dev/owner-uid: 7ae1e136-5d3f-4a70-89d6-f37dd4bdc84a
    clawqa.dev/run: "1"
    clawqa.dev/suite: finished
  name: finished-good-baseline-fec3c53d
  namespace: test-lnxcp
  ownerReferences:
  - apiVersion: clawqa.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: QASuite
    name: finished
    uid: 7ae1e136-5d3f-4a70-89d6-f37dd4bdc84a
  uid: 90fe1fc3-d01d-42cb-acec-181121021c9a
spec:
  definition: "title: Title of good\nscenario:\n  id: good\n  surface: dm\n  \nflow:\n
    \ steps:\n    - name: the step\n      actions:\n        - assert: 'true'\n"
  gateway:
    configFrom:
      secret:
        name: bot
    image: example.test/openclaw:old
    installDir: /app
  provider:
    mode: mock-openai
  retries: 0
  timeout: 1h0m0s
  transport:
    driver: qa-channel
status:
  attempts:
  - afterOthers: true
    completionTime: "2027-01-02T19:50:15.083372Z"
    lab: finished-abba4014
    labUID: a483738b-8033-44ba-b860-b070545b60c8
    phase: Passed
    retiresLab: true
    startTime: "2027-01-02T19:50:15.083372Z"
  completionTime: "2027-01-02T19:50:15Z"
  conditions:
  - lastTransitionTime: "2027-01-02T19:50:15Z"
    message: every step passed
    observedGeneration: 1
    reason: Passed
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-02T19:50:15Z"
    message: ""
    observedGeneration: 1
    reason: Passed
    status: "True"
    type: Finished
  gateway:
    digest: sha256:old
    version: 2026.9.6
  observedGeneration: 1
  phase: Passed
  startTime: "2027-01-02T19:50:15Z"
  steps:
  - name: the step
    status: pass
---
apiVersion: clawqa.dev/v1alpha1
kind: QAScenario
metadata:
  annotations:
    clawqa.dev/id: before
    clawqa.dev/isolated: "false"
    clawqa.dev/position: "0"
    clawqa.dev/setup: 44136fa355b3678a1146ad16f7e8649e
    clawqa.dev/source: spec.sources[0]
  creationTimestamp: "2027-01-02T19:50:16Z"
  generation: 1
  labels:
    clawqa.dev/owner-uid: 589f2d75-ae52-4636-ac20-c7ca3129ab53
    clawqa.dev/run: "1"
    clawqa.dev/suite: suite
  name: suite-before-c302ef5c
  namespace: test-lnxcp
  ownerReferences:
  - apiVersion: clawqa.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: QASuite
    name: suite
    uid: 589f2d75-ae52-4636-ac20-c7ca3129ab53
  uid: f33cc919-f46a-4d6f-a3b6-768c1b7d47e8
spec:
  credentials:
    kind: telegram
    source: pool
  definition: "title: Title of before\nscenario:\n  id: before\n  surface: dm\n  \nflow:\n
    \ steps:\n    - name: the step\n      actions:\n        - assert: 'true'\n"
  gateway:
    configFrom:
      secret:
        name: bot
    image: example.test/openclaw:1
    installDir: /app
  provider:
    mode: mock-openai
  retries: 0
  timeout: 876000h0m0s
  transport:
    driver: qa-channel
status:
  attempts:
  - completionTime: "2027-01-02T19:50:16.353526Z"
    lab: suite-879573ae
    labUID: 8e988507-1567-4518-8c2a-6b982e1ce819
    phase: Passed
    startTime: "2027-01-02T19:50:16.353526Z"
  completionTime: "2027-01-02T19:50:16Z"
  conditions:
  - lastTransitionTime: "2027-01-02T19:50:16Z"
    message: every step passed
    observedGeneration: 1
    reason: Passed
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-02T19:50:16Z"
    message: ""
    observedGeneration: 1
    reason: Passed
    status: "True"
    type: Finished
  gateway:
    digest: sha256:abc
  observedGeneration: 1
  phase: Passed
  startTime: "2027-01-02T19:50:16Z"
  steps:
  - name: the step
    status: pass
---
apiVersion: clawqa.dev/v1alpha1
kind: QAScenario
metadata:
  annotations:
    clawqa.dev/id: in-flight
    clawqa.dev/isolated: "false"
    clawqa.dev/position: "1"
    clawqa.dev/setup: 44136fa355b3678a1146ad16f7e8649e
    clawqa.dev/source: spec.sources[1]
  creationTimestamp: "2027-01-02T19:50:16Z"
  generation: 1
  labels:
    clawqa.dev/owner-uid: 589f2d75-ae52-4636-ac20-c7ca3129ab53
    clawqa.dev/run: "1"
    clawqa.dev/suite: suite
  name: suite-in-flight-d5937c24
  namespace: test-lnxcp
  ownerReferences:
  - apiVersion: clawqa.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: QASuite
    name: suite
    uid: 589f2d75-ae52-4636-ac20-c7ca3129ab53
  uid: d248d027-48b9-4d07-bb11-4ea66312d119
spec:
  credentials:
    kind: telegram
    source: pool
  definition: "title: Title of in-flight\nscenario:\n  id: in-flight\n  surface: dm\n
    \ \nflow:\n  steps:\n    - name: the step\n      actions:\n        - assert: 'true'\n"
  gateway:
    configFrom:
      secret:
        name: bot
    image: example.test/openclaw:1
    installDir: /app
  provider:
    mode: mock-openai
  retries: 0
  timeout: 876000h0m0s
  transport:
    driver: qa-channel
status:
  attempts:
  - afterOthers: true
    lab: suite-879573ae
    labUID: 8e988507-1567-4518-8c2a-6b982e1ce819
    phase: Running
  conditions:
  - lastTransitionTime: "2027-01-02T19:50:16Z"
    message: attempt 1 is in lab suite-879573ae
    observedGeneration: 1
    reason: Running
    status: Unknown
    type: Ready
  - lastTransitionTime: "2027-01-02T19:50:16Z"
    message: ""
    observedGeneration: 1
    reason: Running
    status: "False"
    type: Finished
  - lastTransitionTime: "2027-01-02T19:50:16Z"
    message: attempt 1 is in lab suite-879573ae
    observedGeneration: 1
    reason: Running
    status: "True"
    type: Reconciling
  observedGeneration: 1
  phase: Running
  startTime: "2027-01-02T19:50:16Z"
---
apiVersion: clawqa.dev/v1alpha1
kind: QAScenario
metadata:
  annotations:
    clawqa.dev/id: skipped
    clawqa.dev/isolated: "false"
    clawqa.dev/position: "3"
    clawqa.dev/setup: 44136fa355b3678a1146ad16f7e8649e
    clawqa.dev/skip: needs provider mode live-frontier, and the run has mock-openai
    clawqa.dev/source: spec.sources[3]
  creationTimestamp: "2027-01-02T19:50:16Z"
  generation: 1
  labels:
    clawqa.dev/owner-uid: 589f2d75-ae52-4636-ac20-c7ca3129ab53
    clawqa.dev/run: "1"
    clawqa.dev/suite: suite
  name: suite-skipped-1d14dc1d
  namespace: test-lnxcp
  ownerReferences:
  - apiVersion: clawqa.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: QASuite
    name: suite
    uid: 589f2d75-ae52-4636-ac20-c7ca3129ab53
  uid: 9af904ed-8a44-4a90-8131-5b2f98d157f0
spec:
  credentials:
    kind: telegram
    source: pool
  definition: |
    title: Title of skipped
    scenario:
      id: skipped
      surface: dm
      execution: {config: {requiredProviderMode: live-frontier}}
    flow:
      steps:
        - name: the step
          actions:
            - assert: 'true'
  gateway:
    configFrom:
      secret:
        name: bot
    image: example.test/openclaw:1
    installDir: /app
  provider:
    mode: mock-openai
  retries: 0
  timeout: 876000h0m0s
  transport:
    driver: qa-channel
status:
  completionTime: "2027-01-02T19:50:16Z"
  conditions:
  - lastTransitionTime: "2027-01-02T19:50:16Z"
    message: needs provider mode live-frontier, and the run has mock-openai
    observedGeneration: 1
    reason: NotApplicable
    status: "False"
    type: Ready
  - lastTransitionTime: "2027-01-02T19:50:16Z"
    message: needs provider mode live-frontier, and the run has mock-openai
    observedGeneration: 1
    reason: NotApplicable
    status: "True"
    type: Stalled
  - lastTransitionTime: "2027-01-02T19:50:16Z"
    message: ""
    observedGeneration: 1
    reason: NotApplicable
    status: "True"
    type: Finished
  observedGeneration: 1
  phase: Skipped
---
apiVersion: clawqa.dev/v1alpha1
kind: QAScenario
metadata:
  annotations:
    clawqa.dev/id: waiting
    clawqa.dev/isolated: "false"
    clawqa.dev/position: "2"
    clawqa.dev/setup: 44136fa355b3678a1146ad16f7e8649e
    clawqa.dev/source: spec.sources[2]
  creationTimestamp: "2027-01-02T19:50:16Z"
  generation: 1
  labels:
    clawqa.dev/owner-uid: 589f2d75-ae52-4636-ac20-c7ca3129ab53
    clawqa.dev/run: "1"
    clawqa.dev/suite: suite
  name: suite-waiting-dab82e5d
  namespace: test-lnxcp
  ownerReferences:
  - apiVersion: clawqa.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: QASuite
    name: suite
    uid: 589f2d75-ae52-4636-ac20-c7ca3129ab53
  uid: 40343dc3-5018-41c5-829f-3d4c98d6044a
spec:
  credentials:
    kind: telegram
    source: pool
  definition: "title: Title of waiting\nscenario:\n  id: waiting\n  surface: dm\n
    \ \nflow:\n  steps:\n    - name: the step\n      actions:\n        - assert: 'true'\n"
  gateway:
    configFrom:
      secret:
        name: bot
    image: example.test/openclaw:1
    installDir: /app
  provider:
    mode: mock-openai
  retries: 0
  timeout: 876000h0m0s
  transport:
    driver: qa-channel
status:
  observedGeneration: -1
  phase: Pending
---
apiVersion: clawqa.dev/v1alpha1
kind: QALab
metadata:
  creationTimestamp: "2027-01-02T19:50:16Z"
  finalizers:
  - clawqa.dev/drain
  - clawqa.dev/stop-gateway
  - clawqa.dev/capture
  - clawqa.dev/release
  - clawqa.dev/runtime
  generation: 1
  labels:
    clawqa.dev/owner-uid: 589f2d75-ae52-4636-ac20-c7ca3129ab53
    clawqa.dev/run: "1"
    clawqa.dev/suite: suite
  name: suite-879573ae
  namespace: test-lnxcp
  ownerReferences:
  - apiVersion: clawqa.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: QASuite
    name: suite
    uid: 589f2d75-ae52-4636-ac20-c7ca3129ab53
  uid: 8e988507-1567-4518-8c2a-6b982e1ce819
spec:
  credentials:
    kind: telegram
    source: pool
  gateway:
    configFrom:
      secret:
        name: bot
    image: example.test/openclaw:1
    installDir: /app
  images:
    gateway: example.test/openclaw:1
    harness: example.test/clawqa:1
  provider:
    mode: mock-openai
  setup: '{}'
  transport:
    driver: qa-channel
status:
  configured: true
  credential:
    claim: 28b45adf-2a00-4c95-bb83-424158fb4097
    name: bots
  gateway:
    digest: sha256:abc
    version: 2026.9.6
  phase: Ready
  pods:
    gateway: 02a80610-f562-4093-a80c-62c9f1a5f55d
    provider: 9c2c38b1-69f4-41b5-a0ab-ee752ce8cb81
---
apiVersion: v1
binaryData:
  bundle.zip: UEsDBBQACAAIAAAAAAAAAAAAAAAAAAAAAAALAAAAY29uZmlnLmpzb26qVipOLSnJzEsvVrKqVkouys8D0al5iUk5qSlKViVFpam1tTpKiempeSVKVkq5iZl5SrWAAAAA//9QSwcIFmWEKDkAAAA1AAAAUEsBAhQAFAAIAAgAAAAAABZlhCg5AAAANQAAAAsAAAAAAAAAAAAAAAAAAAAAAGNvbmZpZy5qc29uUEsFBgAAAAABAAEAOQAAAHIAAAAAAA==
immutable: true
kind: ConfigMap
metadata:
  annotations:
    clawqa.dev/bytes: "193"
    clawqa.dev/parts: "1"
  creationTimestamp: "2027-01-02T19:50:14Z"
  labels:
    clawqa.dev/bundle: alone-inputs-a872133a
    clawqa.dev/owner-uid: e8443913-2fd1-4553-aed5-f2ceb6959f7e
    clawqa.dev/run: "1"
    clawqa.dev/snapshot: "true"
  name: alone-inputs-a872133a-0
  namespace: test-lnxcp
  ownerReferences:
  - apiVersion: clawqa.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: QAScenario
    name: alone
    uid: e8443913-2fd1-4553-aed5-f2ceb6959f7e
  uid: 7cbe2307-932c-4e95-b17c-81638d6b32e2
---
apiVersion: v1
binaryData:
  bundle.zip: UEsDBBQACAAIAAAAAAAAAAAAAAAAAAAAAAAJAAAAanVuaXQueG1sVJDNboMwEITvPMVq75AF9YdGmNz6BPTSmwVLtaqxqdf05+0rIGnS24ytnW80zel7cvDJUSV4g2VBCOz7MIh/M/jSPec1ntqsSaxJF0msbQZwteDtxAZ7Z78+LML2brBEGK24JbIaXBNjDHGX+i7zzMOmk6y3VNT1w2402Wk2WFH1mFOZU9WVT8d7OpZ3BRG94so+03urF7h1wTNC76zq/zqjODaoM/fFwKN4SRL8lUtE50iARn808ZSHJbWdJMcQRtiSm8PN117gcGmwjXH4W6PNboy22W8AAAD//1BLBwhwfWbv3AAAAF4BAABQSwMEFAAIAAgAAAAAAAAAAAAAAAAAAAAAABAAAABxYS1ldmlkZW5jZS5qc29ulFTNbts8ELz7KQiePym28NlNdGofoKcGPTTwYUGtbNbUUuaP4iLwuxeURJlSHLT1QaC5w9nZXQ7fVozxk6SKl4zrFkkoeM3PkGMnKySBmfVNA+YX/y8grThiA9/RWKmJl6zodw9IaMBh9cUFmmJdfMrWm2xdPG+eyu263PyfPz7ufgwUkfirrjCga6/UGCFnJFpespcVY4y99V/GuEMbiOP/RPEZMiuQwEjdc4xh2QdBacJ020mn+pzPYcF0zd5BrPZG4CwZY7wFdwznbIsir7CWJF1owIS5jqtrpOJCd2jgEKhe9tMuXlB4N/QuKcd4IjQhw1Fbl+pB6qTR1CC5pSiDdTiBF2hahXlo0kOcYLlJSBjjOnSVK0n+Mg+QrvA2Tu7pRPo1LSzR0hodZmeWQuR0eUDO2ZXsQgNqUBZngUZXqBY8QQ00/XwOrcu2+XZGdqu40eKUDekeIjIBXmeZanlx3uDi3P0CxRGI3uka6ztDFuN/V2NlZDcMNTl6v7EgTnDAb3fvXrzq1DbZCJwLCJcyde/nYl3s8qd8dz8ZGCdrEO7ms+G3GEVMm9o/CUdHBAN66aZnIv9pNS3Bk6km+Ifz+kCFwVYb90cRAyxvqn9UMK334+rmY4PWq8XrYx043zuqBWsj08ASvvvVdfU7AAD//1BLBwi67/r48wEAAFkFAABQSwMEFAAIAAgAAAAAAAAAAAAAAAAAAAAAABIAAABxYS1zdWl0ZS1yZXBvcnQubWR8kb1u4zAQhHs+xQKqKVPGWSezM3y4wzX5gV0lSLGQNjYRimS4K/+8fUAHNpAi6TjkN4PhbgX3icLa4xEeV7DpKWB2ETaTE1JKw0YwCw0W5mb+W5tGm/m2WdqFsc2v2hjzpDT8dcHx/juo69oC/ZkyiosBRrbQda3S8IDMxdWUDHS+nI1SVXXrwUVVsHXiCeIroI/hWksmtpCQ+SIpsVUAGp5PLyB7AhZKSsP/wV5dVQV3UYiLf5sxcIpZLLyj7vcYAvlSKceDGyhbGGP/pmOigO5y70bMZxjjQP7L42yXRC/qhdKw8kI5oNAPmEYvSsM6hn7KmUJ//vz/PxQ64hnciDuyQCcck6daiGVWEnqPR1vA27oOlNnFcBl6Wy/rVn0EAAD//1BLBwhzycXXJQEAAMwBAABQSwMEFAAIAAgAAAAAAAAAAAAAAAAAAAAAABUAAABxYS1zdWl0ZS1zdW1tYXJ5Lmpzb26Mk09v1DAQxe/5FCOfm+JdsVByQ3DhULQSPYF6GJwJsdaxjT2pWFX73VES52+rhUuUvPfm9yJP8pwBiKjIYtAuigJ+ZAAAz/0VQFhsSBQgHjQbAlcBGmdJ3Ix+ZOS2mxMeY1zq5GfcErnCck3QRafB16CTdUl3j9n49NjNCeVay11+6BDsGI0oYDdQewqVC6FCbXpBJiGetPeDkgFcempo7YycX0m5xhtiKsXNZAWm8iN37l7u3+dyl8v9w+5DcZDF7u2tlPL7GK601bG+lr67ezelfXBPuqRw78r+uBqnTrnzZFHPEd1gOHcJs4m8+eU5P9weNtFjgv4H8Gta0waEhilYZLrWmqPhFwP/6F6DN+1LYIWR06FUaCIlWTmr2hDIqvNi26pGa8l8DvppaP6NedLEOnLV/IQef2qj+XyPHPSfI3ItCrCtMa8VfWvciV5mxn/tSxnXRmgt64aOqEMyui8xu2R/AwAA//9QSwcIseMZyWsBAACjAwAAUEsDBBQACAAIAAAAAAAAAAAAAAAAAAAAAAALAAAAcmVwb3J0Lmh0bWyMWM2O47gRvvspKhoMdnphyZJ/2rasFoIdZG9BFpkJ9hDkQIklm2hK1JJ0uzuNBvIOAZJLDnmL5JRDHiVPEvBHsmS7s7nYElk/rKqvfsTsF1SU+qVFOOia55PM/AEnzf4hwCYwC0hoPslq1ATKA5EK9UNw1FW4Cbrlg9ZtiD8d2dND8Fk0GhsdfsHyKJl+CX8QnJUvAZRu4yGgWJEj16GSJXzTiAa/2YHSLxzdyrFRpMKQNZzZLVbv7QYlmqS9yobU+BA8MTy1QuqB9BOj+vBA8YmVGNqXKbCGaUZ4qErC8SExQjTTHPMfiFJIU0hAVJBAa1/h3/+AkpPTTySbObJJZs+Xp1IIDa8TgFJwIUNVHrDGFDjbHzRQIh93E4AwbMm+Ww3N6qcP1X21rrZT+JAsk3VS3u0gDEsi6QVVVRkSOk/mG0vCmscxRVKavSl8wCVuEO+cPiUqPaZbbe8X9ziFD1tClkVihckjvzgV3VLE1RQ+LJaLYnlvqU7I+ZgKsYqr5RQ+zLfzarHxOo8K5YW0AklldCa4IKvKStsLcWFjQtbVYj2FD6t7urhfWqqCXBCV1Xw+N6Kqal2s53e7ydskcsGaQvSlxIZIJhS8Qhhq0WAKT0R+curudvA2ib4njCO9IiiI3/+VlEIOtofai8VyHcdWO7lfrb1ATh5f3mHYkPvEMuCiWCwTx/CZNCVybk/8FYmk4tS8xz9fxdSEvig3ZVU5/i+PrG0t929Rob421kTdkf5ImGbN/orCRNxRfGeBe1P5crldVAZSi82mqJx7voVXKMRzqNgfWbNPoRCSogwL8Wx2C0GNJ2oi96xJIQZy1GIHNXl2CZfCei6x3kFLKLX8iX0tSPm4l+LY0O6AJlHudi6bujXWPN7toBKNTiFZtc+zJFqBelEa6/DIpqBIo0KFklU7EE8oKy5O4UmSNgXSvJwOKNEc8pAMj+gEGnswhSRa2/OM1BrH3HlG1ZKm5w45muyKlpZnJCY5L53QuDSFZRzftOdtcpgPDpREG4k1xBDdvyf2bXJYTOGwHHBZYsM0v2SKtp6HwGunnjUHlEybVVUTzqdA9RQqti9Jq5lopqCOdU3kC5SC4hSiRmhUXuXIhB5pjrCVhroWFDm08NrFamFjtVzBkYW1aIRqSYlT6B+NAMeqJSkR2k4lcDaO1enANIaWKTXabHitR5BQlFOITO00GL1ClNm423nAppC0z6AEZ3ScER7PLrLLCxqPBE8jCWVHlcKmfT6fAF4vsf02oRxegTLVcvKSQsXxeWd/PTadCXvzGC1MGF0ML0MbW1Hae7WL7qbTQceOeptoUnCEV/CJl8Txx/7opeCctApT6J4sx2EKmg4tcOeJVi5Ju1TXWtTvOlDjsw4JZ/smBePFq1QsJJLH8CQktfXHx8tnVCfcq+wPEvfOtAy/Fy02fzif9MzX+aMD8JXjnZ9dmttjhkxjrVIoiEIzWAy0RquV9f0OyqNUBvWtYI1GOdCQpqTSNu5+0Egh+M9f/hns3kkUf/Qc/if/v4KhEYUJOsdn44cYlt7I20Wq4/GVyrElox2T8gYYw1xqRJdJ0enwMsKAxZ/XeQH9ewP9Yaq56admz59YA0rui+nwfJDMP05BS9KolkhsfJNSGlt1Xcz6QPhsTHyh7TlaiZbrOTz4GusO2QEu9e3ndiC8kMiMdmlaE/l4GYW//Rkuw3geIzx3RRh/h/uvV9z9jOGZ1SNrbzP/yap+m/iCOEKxOIVm2ryqEAP6HL49Z/5y83G0FZUHYssIF0R3SVpyJLJ7GRK7Yt5TS+Ponty/9fSUPZ1zWQtb0VZd0BxJh77eoIKL8nHcstYXPO1FmJPlzTib4mBMa8+2V0yH3q2jMWRjfHKG+NJCfL26hXHTBJLu59aoYuZiF1Yz+fYGDgvh2U+WpL0cIdz5LxRbpT+r3Qi02il76oM1Thw/SYxa2/x29XZiSmfBuVkI+fOTYcX2R5+QV7Bk9d6H8EY3+rlePCo2bxM/GYy63blP7IAzpUP7VWaqmqnno37ZQ4vjHhv6f3dm05QhiS7G15v6zsI5S9MCK2H9Mqzvf7+qDX0BjzSrbSMaHm0vGd3Z31Bj3XKi0cTlWDdqBPJPi/jjHSSVHA0UvniP2l2JXSM7K3Tp2wrFzBSYgkRONHvCHfSZZwUOU+/AKMVmLIeMpJBCCX7UuANbEeKBNIuCmjUdLOa3MX4xd3nmC9D4L4a3yS9rpIzApwHclibB7+z3uf9EGfR4DwiA88xwGwNxNzcMiYtxkz1vDBpwWBDFVGdvB3pHPi7LU3i38jpseYO6gtfz29G8h0uHw7dJNnMXFJNs5q9rjAP85Q1KKDlR6iFwX9BBPgHIDom//YDM2JCPrkCymV3LZofEElNu/swDe8ozqvPftNh85uSUzajOM0rzeTy/j7bRPeAzqVuOkUalZ2YKKjk5pUk2ozTPZoZ/LOnXxv5eTC3Kx9BwETbbtzpcRSsQDQyW3xX0+UCaZiDqJxKW/dJtli+aSG2sPRuxDuMkjOeQbNNVnCZL+N3Xz+/yfxXisWeOoy2oMWk2M45zMUGZT7KasMZEZZ73dxjZ7DDPJxlFTRhXwOhDoJKgi5idm/uwZR51eVb44GWzIvcBzArKOjZ7bRXkX82fiSvhosFsVlCWQ2Y+4nK/Yp99tCGzTS2PjRnuMZt1GieZwtJk+i0sCd6t2pEn8G7i/XkMqoJcHxAMQafIrE5hpI4z5zdhAZcde8G2HThts6N1qj9PPrmmyjjLv5ei9raqFsuIYmWvAUXTW81Z3gnz7s8nNjg/HlAimOOaYgcnbLQP01mVq/1WV7fkr2GCvLuPiaONMc7oOVN9J4QOcnshE0fJ9X6PjOAMEuekMZ27FQpyfzsUR/Nrmu7eKcj7G6g4WnZ0znbTDnrYuNLu/HzGSRivV8tqjRvvukmXA+TSdAALvX4hdT4I3AWv8Vql0/jjzhW4VRJtPwZ5NiMDUdY/vRzzljpHjYVY3k7ODTHePb0g9546P12IWkebTlQyj7bJlbDej724biV1Dh0LXMfROukkzrfRfNNJdJWh//P1YOar9czdwf83AAD//1BLBwg9lrDtCAkAAJQXAABQSwECFAAUAAgACAAAAAAAcH1m79wAAABeAQAACQAAAAAAAAAAAAAAAAAAAAAAanVuaXQueG1sUEsBAhQAFAAIAAgAAAAAALrv+vjzAQAAWQUAABAAAAAAAAAAAAAAAAAAEwEAAHFhLWV2aWRlbmNlLmpzb25QSwECFAAUAAgACAAAAAAAc8nF1yUBAADMAQAAEgAAAAAAAAAAAAAAAABEAwAAcWEtc3VpdGUtcmVwb3J0Lm1kUEsBAhQAFAAIAAgAAAAAALHjGclrAQAAowMAABUAAAAAAAAAAAAAAAAAqQQAAHFhLXN1aXRlLXN1bW1hcnkuanNvblBLAQIUABQACAAIAAAAAAA9lrDtCAkAAJQXAAALAAAAAAAAAAAAAAAAAFcGAAByZXBvcnQuaHRtbFBLBQYAAAAABQAFADEBAACYDwAAAAA=
immutable: true
kind: ConfigMap
metadata:
  annotations:
    clawqa.dev/bytes: "4319"
    clawqa.dev/parts: "1"
    clawqa.dev/verdict: Passed
  creationTimestamp: "2027-01-02T19:50:15Z"
  labels:
    clawqa.dev/artifact: report
    clawqa.dev/bundle: alone-report-d09b2e78
    clawqa.dev/owner-uid: e8443913-2fd1-4553-aed5-f2ceb6959f7e
    clawqa.dev/run: "1"
  name: alone-report-d09b2e78-0
  namespace: test-lnxcp
  ownerReferences:
  - apiVersion: clawqa.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: QAScenario
    name: alone
    uid: e8443913-2fd1-4553-aed5-f2ceb6959f7e
  uid: 9bebf300-ed7b-45e5-87c1-42260073cb62
---
apiVersion: v1
data:
  bad.yaml: "title: Title of bad\nscenario:\n  id: bad\n  surface: dm\n  \nflow:\n
    \ steps:\n    - name: the step\n      actions:\n        - assert: 'true'\n"
  chat__good.yaml: "title: Title of good\nscenario:\n  id: good\n  surface: dm\n  \nflow:\n
    \ steps:\n    - name: the step\n      actions:\n        - assert: 'true'\n"
kind: ConfigMap
metadata:
  creationTimestamp: "2027-01-02T19:50:12Z"
  name: files
  namespace: test-lnxcp
  uid: f50265a0-eeea-4afa-99cb-2b6c6d219f81
---
apiVersion: v1
binaryData:
  bundle.zip: UEsDBBQACAAIAAAAAAAAAAAAAAAAAAAAAAAjAAAAc2NlbmFyaW9zL2JhZC9hdHRlbXB0LTEvcmVzdWx0Lmpzb26Mjj9rwzAQxXd/iofmpsjBjqk3L4UuXewppcM1vsSitix0VyiEfPcihf6BdugixHu/H/fOBWDCRMKmhbknN/NoblIYmWT1Ke2Vw89mYRE6ZYHfAx+URxAWiq8cr4Qoh1TrxMj/r1RMi6cCAM75BYynhX/BuRElfUuGOZKbv/ORldwsfw/I0KUAnvNRjeTlEF3QhHd9/9AP3eOAl1VbyLqwTs6fwLPw50qKymOX+a3dNhtbbux2KO/a2rZlfVvauqqand3tr8LReSfTP4yq2Zvi8hEAAP//UEsHCFZ5n0jWAAAAcgEAAFBLAwQUAAgACAAAAAAAAAAAAAAAAAAAAAAAIwAAAHNjZW5hcmlvcy9iYWQvYXR0ZW1wdC0xL2dhdGV3YXkubG9nKslIVcjJT1cvVshJLC5RyMnMS+UCBAAA//9QSwcIyf+ophoAAAAUAAAAUEsBAhQAFAAIAAgAAAAAAFZ5n0jWAAAAcgEAACMAAAAAAAAAAAAAAAAAAAAAAHNjZW5hcmlvcy9iYWQvYXR0ZW1wdC0xL3Jlc3VsdC5qc29uUEsBAhQAFAAIAAgAAAAAAMn/qKYaAAAAFAAAACMAAAAAAAAAAAAAAAAAJwEAAHNjZW5hcmlvcy9iYWQvYXR0ZW1wdC0xL2dhdGV3YXkubG9nUEsFBgAAAAACAAIAogAAAJIBAAAAAA==
immutable: true
kind: ConfigMap
metadata:
  annotations:
    clawqa.dev/bytes: "586"
    clawqa.dev/parts: "1"
  creationTimestamp: "2027-01-02T19:50:15Z"
  labels:
    clawqa.dev/artifact: evidence
    clawqa.dev/bundle: finished-evidence-fc5d395f
    clawqa.dev/owner-uid: 7ae1e136-5d3f-4a70-89d6-f37dd4bdc84a
    clawqa.dev/run: "1"
    clawqa.dev/suite: finished
  name: finished-evidence-fc5d395f-0
  namespace: test-lnxcp
  ownerReferences:
  - apiVersion: clawqa.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: QASuite
    name: finished
    uid: 7ae1e136-5d3f-4a70-89d6-f37dd4bdc84a
  uid: 78069a73-48e8-4289-b316-7b4183d7b55a
---
apiVersion: v1
binaryData:
  bundle.zip: UEsDBBQACAAIAAAAAAAAAAAAAAAAAAAAAAALAAAAY29uZmlnLmpzb26qVipOLSnJzEsvVrKqVkouys8D0al5iUk5qSlKViVFpam1tTpKiempeSVKVkq5iZl5SrWAAAAA//9QSwcIFmWEKDkAAAA1AAAAUEsBAhQAFAAIAAgAAAAAABZlhCg5AAAANQAAAAsAAAAAAAAAAAAAAAAAAAAAAGNvbmZpZy5qc29uUEsFBgAAAAABAAEAOQAAAHIAAAAAAA==
immutable: true
kind: ConfigMap
metadata:
  annotations:
    clawqa.dev/bytes: "193"
    clawqa.dev/parts: "1"
  creationTimestamp: "2027-01-02T19:50:14Z"
  labels:
    clawqa.dev/bundle: finished-inputs-78313d30
    clawqa.dev/owner-uid: 7ae1e136-5d3f-4a70-89d6-f37dd4bdc84a
    clawqa.dev/run: "1"
    clawqa.dev/snapshot: "true"
    clawqa.dev/suite: finished
  name: finished-inputs-78313d30-0
  namespace: test-lnxcp
  ownerReferences:
  - apiVersion: clawqa.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: QASuite
    name: finished
    uid: 7ae1e136-5d3f-4a70-89d6-f37dd4bdc84a
  uid: d97852fa-d007-4efa-a8a9-6cd918fea170
---
apiVersion: v1
binaryData:
  bundle.zip: UEsDBBQACAAIAAAAAAAAAAAAAAAAAAAAAAALAAAAY29uZmlnLmpzb26qVipOLSnJzEsvVrKqVkouys8D0al5iUk5qSlKViVFpam1tTpKiempeSVKVkq5iZl5SrWAAAAA//9QSwcIFmWEKDkAAAA1AAAAUEsBAhQAFAAIAAgAAAAAABZlhCg5AAAANQAAAAsAAAAAAAAAAAAAAAAAAAAAAGNvbmZpZy5qc29uUEsFBgAAAAABAAEAOQAAAHIAAAAAAA==
immutable: true
kind: ConfigMap
metadata:
  annotations:
    clawqa.dev/bytes: "193"
    clawqa.dev/parts: "1"
  creationTimestamp: "2027-01-02T19:50:14Z"
  labels:
    clawqa.dev/bundle: finished-inputs-8f37ffde
    clawqa.dev/owner-uid: 7ae1e136-5d3f-4a70-89d6-f37dd4bdc84a
    clawqa.dev/run: "1"
    clawqa.dev/snapshot: "true"
    clawqa.dev/suite: finished
  name: finished-inputs-8f37ffde-0
  namespace: test-lnxcp
  ownerReferences:
  - apiVersion: clawqa.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: QASuite
    name: finished
    uid: 7ae1e136-5d3f-4a70-89d6-f37dd4bdc84a
  uid: 7a898083-1bc2-4c34-873a-5bf54a8b008a
---
apiVersion: v1
binaryData:
  bundle.zip: UEsDBBQACAAIAAAAAAAAAAAAAAAAAAAAAAAJAAAAanVuaXQueG1slJJBj9MwEIXv/RWjQeLWxgmsgBJn1ctKXLg0XLhNk0lqrR2bzBTaf4+SpssiViAu1jxbb96nJ5f35+DhO4/i4mAx3xgEHprYuqG3+KV+WL/H+2pVKovKySlLtQL4JWGgwBYbTz++EcJ8b7FA6Mj508hiMUfgcYyjWDQI8uhS4nae1U3efPOmuLsKUQrJYmGKd2uTr01R5x+2d2abv90YY77ilL2kNyS38AO1CI0nkd9hOucnFYfO9YFSNmnJDtRuLhT8Ld5Mq5fNAOXCDYFFqGeLfE7cKLdAEGh85BFBL4kt7pXTAznPLVY7BT0yiHJ6Grbwh/X1q/Pu43zs9vtP+3r3uYZD1C1IDKxHN/TAXrjMFoonKrmIcljHk1a1U88QOzhQW2bPHq7dZLdyXu6qj/F/ymqOpNnk+VtlL8FNnn/RXdX8jarVMyHV6mcAAAD//1BLBwgzgZ/dUQEAAJcCAABQSwMEFAAIAAgAAAAAAAAAAAAAAAAAAAAAABAAAABxYS1ldmlkZW5jZS5qc29u7FVNb9swDL3nVwg+z3biIR2a03bZbacWO6zogZVpR4u+KtFpiiL/fZC/Inspum4DhgHNwZFN6vFRFB+fFowlO6HLZMMSY1FzCQ/ZPWS4FyVqjqlvlAL3mLwLnp5vUcFXdF4YnWxY0X6tUaMDwvITBZhiWXxIl6t0WVyvLjfr5Wa1zt4X628dxAD8xZQYvKtGyt6iyQn0yYbdLBhj7Kl9MpYQ+gA8vEeM7yH1HDU4YVqM3ixa4x2U8UcSJNuI12HBTMVmDt40juMkEGOJBdqGXdzoStQKbF4JiT6/gzJ7BCWT0fnYr44DZsLNHh3UAfPmdvyKB+QNdQcY5eQardGFUFvjKSaGei+c0Qo1zdk5rMIOPICyErNwUvlQxs0qAmEsMeFoEyl0c5gatCnxVNOk0TttHnSUWMTFOhMK6OZExHiDQEzRpdiHA6hAepwYlClRznACG1BtmWpL6TpbT8BOGSvDd2kXLh88I8fjJFIlDtQ4nO07nyDfgtY/8erzu4d0sP9ajqUT+66o0dbzBwt8BzVenb2Ew33XVqW945SAt8jjFv5YLIuL7DK7OB8MHIkKOJ2arfvNSjGEjTUgMg+tEbqwETRqRfbdGz13HrtrdH+2Xs+wcGiNoxdJdG6ZKv8+A2nq58IPMtQKQw5EqCylq7wGwgd4zM5s/Sd8HPpG0u9UaFzf9quTznWgUznzBNS0ilOBiNulfe+6cSZl4DsBwoNFTlgyYArcDt30rnMJvgW+IrSfQUgsz4hw+99T/NNJUhvzwiiZe7xulvAtUB4g3ibKCeNtorxNlP97oozr1yqmDQK3iFHC83ZxXPwIAAD//1BLBwiVJ0VPcQIAALALAABQSwMEFAAIAAgAAAAAAAAAAAAAAAAAAAAAABIAAABxYS1zdWl0ZS1yZXBvcnQubWSMU0Fv2zoMvutXfECuT46dNn2obnl529BL2yE5bdiBtVlHqyx5EtOmgH/8IKdZmmHrdrBBUR/Fjx/JCW569ktHT/i4wKpmT9EGrLZWWCmNlVAUbgxm5exfXVa6nK2rSzMvTXVelGX5SWm8t96mza9B8+JsNs+g/7eRxAaPLhlUZ7O50rillHJYlR8h6/a2mkywDF1P0abgM4n/KLGznscEF8VlcQHeUdc7LoSTTEPPvnb0ZIJrlMaSfGMbkj/jc+KbrdShY4MKkdvImdI/KJHEOod7ss76Njvu7S7fVNj6ekO+5UapAcvRxHDUbvjBF8ORCwY1aK1PPjUcU2LAHeX/XhQML4rkuGNGDGhDOIEdjFG3A4mUTxOsrThGuM9Pv3RTtsmMVeWesJB1yYB3PdfCDQgdxQeOI5b7ZBSg8RlfIBtGEu4VkF1vhq4j+VRH24vBYrW6Wq0X12vcBTFIoWPZWN+CXWKlcdWYkZ3Gu0fbsK/ZIB2qmN5RMyUR7nrR1bQl4Sd6Llxo/wofOW2dFF/HMTrRI4v4WpCeUvqp5t2rmvc090GTCa6DcFKHQvsQxeAb6dwjz1nY2xgyuWjQhfpB53kjO/ptR/EZXWjYnVxO2170vMhbsXDC0eeR+T1Mk5M86cHX2xjZ188G50rjw14h2I5aNm9N/WHrHzkmG/xxVdT3AAAA//9QSwcIISj6XgcCAAATBAAAUEsDBBQACAAIAAAAAAAAAAAAAAAAAAAAAAAVAAAAcWEtc3VpdGUtc3VtbWFyeS5qc29urJQxj5tAEIV7fsVo68PB5FAUuihpUlxkKVclSjEHw3nkZXezO5zOOvm/R+DFNtixU6RB8N6bb3YGxFsCoEJFBj3boEr4mQAAvA1XAGWwJVWCemTRBLaBJ6zV3egGQen6KtUg61Od3BF2CpxAZU3QRw+F16CDV5Mg68GkV0eVUA0ILfoNeXUI7uLdr8OBbtft7m4M/mztxckdhvDfJx+g5/Mk49MwmapsZ6TP73sosYJalZDvqQOFalXCMgr9QidC2LBzg5IlcQfKd+aIPB6psq3TJDQuobe8UP1JejfP8g9ptkyz/HH5sSyycnm/yLLsxxhu2HBY/z1dLN7nxSHtvH3hmvyDrYd1tbbapNaRQT5GuEW/7RN6Fnn37CQtFsUsuorQfwB+i69pBkIt5A0KXeuaopazghu9p+BZ91Ngg0HiUhrUgaJcWVN13pOptqqE+1FdozGkv3h+2Xf+jWnU1DRy1fyMDp9Ys2wfUDy/rlDWqgTTaX2p0ffWbug8M/5jvtZhavjOCLe0QvbR6L/EZJf8CQAA//9QSwcInVaoMZcBAACbBAAAUEsDBBQACAAIAAAAAAAAAAAAAAAAAAAAAAALAAAAcmVwb3J0Lmh0bWzsWs2O67iV3vspzrhw0bcalizJ8p+sEqb7YhqYxcw05t5BLwZZUCJlMUWJapIuV6VQQN4hQLLJIm+RrLLIo+RJAv5IlmxX7k93VsmmLFHn/3zn8FCq9N8wL9RTS6BSNcsmqf4Bhpr93ZQ0U71AEM4maU0UgqJCQhJ1Nz2o0ttMu+VKqdYjPx7ow930HW8UaZT3nhQHQdWT9z1ntHiaQmEf3E0xKdGBKU+KAr5qeEO+2oFUT4zYlUMjUUk82jBqHtF6bx5gpFDSq2xQTe6mD5QcWy7UQPqRYlXdYfJAC+KZmxnQhiqKmCcLxMhdqIUoqhjJvkOUEZxACILsBZGS4BkEIBVlDEpEGW32eqGkj/pJCIemqFCzJxj+8kcoGDr+iNK5lTVJjRNZIjhX8DwBKDjjwpNFRWqSAKP7SgFG4n43AfC8Fu27VU+vvr0pV+W63M7gJozDdVjc7sDzCiTwGVVZahIchdHGkNDmfkwRFvrZDG5ITDaE3Fp9kpdqTLfcrhYrMoObLUJxHhph4sDOrMJbTMhyBjeLeJHHK0N1JIyNqQgpgzKewU20jcrFxuk8SCLOpOUElVpnSBZoWRppe87PfAzRulysZ3CzXOHFKjZUOTojKsooirSoslzn6+h2N3mZ+N8jm0T/fUEaJCiX8Ayep3hDEnhA4q1Vd7uDl4lv039BkCP3/D+E4GLweKg9X8TrIDDa0Wq5dgIZun96hWGDVqFhIIt8EYeW4R1qCsKYsfgDQQLzY/Maf7QMsE59XmyKsrT87+9p2xru/yWSqEtnddYt6Q+IKtrsLyh0xi3Ftwa4V5XH8XZRakgtNpu8tOH5Gp4h54+epL+izT6BnAtMhJfzR/0051hHokZiT5sEAkAHxXdQo0dblQmsI0HqHbQIY8MfmtscFfd7wQ8N7gzUhXK7s9XUrdHm/nYHJW9UAuGyfZyH/hLkk1Sk9g50BhI10pNE0HIH/IGIkvGjdxSoTQA1T8eKCKKNrMKhiVag9ockEPprY89IrQ7MrWOULWp6bo8RXV1+bHhGYsLT0pHokCYQB8FVf14mVTQwKPQ3gtQQgL96TezLpFrMoIoHXIZYM0XnTP7W8SB47tTTpiKCKr0qa8TYDLCaQUn3BWoV5c0M5KGukXiCgmMyA7/hikincuRCjzRL2ApNXXNMGLTw3OVqYXIVL+FAvZo3XLaoIDPoL7UAy6oEKgi0nUpgdJyrY0UV8QxTorWZ9JqIEISJmIGve6fG6AWi9IPbnQNsAmH7CJIziscV4fBsMxuf0TgkOBqBMD3IBDbt48kCeD7H9ssEM3gGTGXL0FMCJSOPO/PXYdO6sNeX/kKn0ebwPLWBEaVcVLvsbjodeByol4lCOSPwDK7wwiB405tecMZQK0kC3ZXhqGag8NADa4+/tEXalbpSvH41gIo8Kg8xum8S0FG8KMVcEHTvHbnApv+4fLmK6oQ7lb0hQR9Mw/D/vCXNL06Wnvi6eHQAvgi8jbMtc2OmRxWpZQI5kkRPHwOt/nJpYr+D4iCkRn3LaaOIGGhIElQqk3c3jSQw/etv/zTdvVIozvQM/i7/n6dDJ3KddEYedRwCiJ2T15tUx+M6lWULR090yWtgDGup4V0l+cfqaYQBgz+n8wz6Kw39YanZ6aemj29pA1Ls89nQPgijNzNQAjWyRYI0bpOSirTyspn1iXDVGLpG23O0ghiuR69yPdYa2QEucdvP9UQ4IX6LpEySGon78yz8/jdwnsbTGOG49bz4CvfvLrj7GcMxy3vaXmf+tVH9MnENcYRifvT0tHnRIQb0GXx9qvx482b0yC8qZNoI40h1RVowgkR3MyS2zbynFjrQPbm76+kxfTjVsuKmoy27pFmSDn29Qznjxf14y1qf8bRnaQ7jq3nWzUG71p58L6nyXFhHY8hGx+QE8dhAfL28hnG9CYTdn2ujip6LbVr15Ns7OGyEpzgZkvZ8hLD2nyk2Sj+qXQs02jF96JM1Lhw3SYy2tuh697ZiCuvBabPg4uOTYUn3B1eQF7Ck9d6l8Mpu9LG9eNRsXiZuMhjtdqd9YgeMSuWZU5nuarqfj/bLHlqM7EmDP3ln1psyhP7Z+HpV30k4o0mSk5KbuAz7+x8uekPfwH1Fa7MRDU3bC4p35q+nSN0ypIjOy6Fu5AjkbxfBm1sISzEaKFzzHm13Bek2spNCW74tl1RPgQkIwpCiD2QHfeUZgcPSqyjGpBnLQSMpKJecHRTZgekIwUCaQUFNmw4W0XWMn81djvkMNO7E8DL595pgiuDtAG6xLvBbcz53R5TBHu8AAXCaGa5jIOjmhiFxPt5kTw8GG7CXI0ll528Heks+bsszeLXzWmw5h7qG1/Ob0byHS4fDl0k6ty8oJuncvdPRAXBveIiAgiEp76b2UDzNJgBpFbpXJJBqH7LPf0+Szg1jOq9CIxEz/aMv6EOWYpX9T0uadwwd0zlWWYpxFgXRyt/6KyCPqG4Z8RWRaq5HpYKhYxKmc4yzdG75nZBv3cD2qUI4wwMxY4P+S8e6F1Tz4t7TfIjO963ylv4SeAOD5VcFvatQ0wxE/Yi8ol+6zvJeIaF00E5urL0g9IIIwm2yDJIwhv/78O5V/g+c3/fMob8AOSZN5zr+Nv9EZJO0RrTRCIiyb/aINlKBqkg//6bzKsomqTk+GHYlslRVxrM9SeeqMrfdq5Z+4ZQOt/AONZhipNzKXImTOJz1mErnCpuVHJ2u7Rud/tbi0d6eyRmAzhHrGe01QcNbIyidO0d1OPrXRy4GmChEmQSK76YynHbFYo4srmJA4yGbpK7qszTvjc0zV0BpjmnHa14bTrMP+gd4CcbpHNMMUn2EtkEwV66IIDUDRRbotNrLdN5pm6SSFLrLntdxqmdjt3asnqYZeWxJoQgGBHbeTOetsPnlrKM0Y+nUwYv1Nutan2YaI5qgM0ivmn5wMotRizfOjAHZN+/f/+f7D9/89wfIuUpA8pqoijZ7IEySkwGH3gCztdsuND8Y0Dr/ssklVcpo9p3gtYtcwZuS7mvUzkvKiJznCPtPqGZ9OBk1LCmCSpDyburPZZdvTTxHSm+tygvne6TIET35jO+n2ScQpXP0WfIFkQem/F9K3rwuf0B0ku+i4oCZTc4wGo0xatE+HcOzK4FPgqetpQE+7cKXA7Q36VOAp49ml8DTq68D7x8HKL0/z7X/l7D6SFoWP3darnQNeMubUR+//SdN09W6/0iC4p87QVfr5l8p+pJKqqLsh4oIYiKnjxhwJI1yO/RJsz1xGdXdkvv4Mc26ryCRH2tfbaPuqL7lXE0z8xkkuHzajwTT03Rwjc5+iZlm7otMcE1T961nmvVffUJ/29FZz/URrMeUPU7ZoJsYlbShsiLYQ3mO4iCMXewm3TiIzn0HMNDsFxIItMqp/fiqw1aqJHizs+eKeO0vl2+mmdlw0ChCvSB9p89CZzIsq5MT+OvFhRgXol6QvdcGhRfCNn607YQt/e32pwhbxgNhsb9eXQjrE9OL61a0wNWFwK0frDqBi9BfrzuJ/cg9ztZmscXLOCq/IFvhpT99tpZLf32ZrW4wtUPIjZ5bnVDzMfUicculH/d5+0lxNuY4SSs/Xv/UOK8iP1oM4ryMPhJnEkRxvFmQL4hzoM9NZ/4Efhh26sPlNeB8UmWslv5mfaqMKwX2GUFerfw46oRF/uqyzD43yCMwB/52MQ5y/+NOjXP3/mBu/3XkbwEAAP//UEsHCF/eojHqCgAASyIAAFBLAQIUABQACAAIAAAAAAAzgZ/dUQEAAJcCAAAJAAAAAAAAAAAAAAAAAAAAAABqdW5pdC54bWxQSwECFAAUAAgACAAAAAAAlSdFT3ECAACwCwAAEAAAAAAAAAAAAAAAAACIAQAAcWEtZXZpZGVuY2UuanNvblBLAQIUABQACAAIAAAAAAAhKPpeBwIAABMEAAASAAAAAAAAAAAAAAAAADcEAABxYS1zdWl0ZS1yZXBvcnQubWRQSwECFAAUAAgACAAAAAAAnVaoMZcBAACbBAAAFQAAAAAAAAAAAAAAAAB+BgAAcWEtc3VpdGUtc3VtbWFyeS5qc29uUEsBAhQAFAAIAAgAAAAAAF/eojHqCgAASyIAAAsAAAAAAAAAAAAAAAAAWAgAAHJlcG9ydC5odG1sUEsFBgAAAAAFAAUAMQEAAHsTAAAAAA==
immutable: true
kind: ConfigMap
metadata:
  annotations:
    clawqa.dev/bytes: "5314"
    clawqa.dev/parts: "1"
    clawqa.dev/verdict: Failed
  creationTimestamp: "2027-01-02T19:50:16Z"
  labels:
    clawqa.dev/artifact: report
    clawqa.dev/bundle: finished-report-a9c60184
    clawqa.dev/owner-uid: 7ae1e136-5d3f-4a70-89d6-f37dd4bdc84a
    clawqa.dev/run: "1"
    clawqa.dev/suite: finished
  name: finished-report-a9c60184-0
  namespace: test-lnxcp
  ownerReferences:
  - apiVersion: clawqa.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: QASuite
    name: finished
    uid: 7ae1e136-5d3f-4a70-89d6-f37dd4bdc84a
  uid: 16343174-016a-446e-804b-75fb63ba5c6b
---
apiVersion: v1
binaryData:
  bundle.zip: UEsDBBQACAAIAAAAAAAAAAAAAAAAAAAAAAALAAAAY29uZmlnLmpzb26qVipOLSnJzEsvVrKqVkouys8D0al5iUk5qSlKViVFpam1tTpKiempeSVKVkq5iZl5SrWAAAAA//9QSwcIFmWEKDkAAAA1AAAAUEsBAhQAFAAIAAgAAAAAABZlhCg5AAAANQAAAAsAAAAAAAAAAAAAAAAAAAAAAGNvbmZpZy5qc29uUEsFBgAAAAABAAEAOQAAAHIAAAAAAA==
immutable: true
kind: ConfigMap
metadata:
  annotations:
    clawqa.dev/bytes: "193"
    clawqa.dev/parts: "1"
  creationTimestamp: "2027-01-02T19:50:16Z"
  labels:
    clawqa.dev/bundle: suite-inputs-e518fbd0
    clawqa.dev/owner-uid: 589f2d75-ae52-4636-ac20-c7ca3129ab53
    clawqa.dev/run: "1"
    clawqa.dev/snapshot: "true"
    clawqa.dev/suite: suite
  name: suite-inputs-e518fbd0-0
  namespace: test-lnxcp
  ownerReferences:
  - apiVersion: clawqa.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: QASuite
    name: suite
    uid: 589f2d75-ae52-4636-ac20-c7ca3129ab53
  uid: aa083c9c-64f4-4fb0-aaa0-32100bd301a8
---
apiVersion: v1
data:
  openclaw.json: e2Nyb246IHtlbmFibGVkOiB0cnVlfX0=
kind: Secret
metadata:
  creationTimestamp: "2027-01-02T19:50:12Z"
  name: bot
  namespace: test-lnxcp
  uid: 56323b51-c68a-439c-b804-55acf72635de
type: Opaque
---
apiVersion: v1
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2027-01-02T19:50:16Z"
  labels:
    clawqa.dev/lab: suite-879573ae
    clawqa.dev/owner-uid: 589f2d75-ae52-4636-ac20-c7ca3129ab53
    clawqa.dev/run: "1"
    clawqa.dev/suite: suite
  name: suite-879573ae-clawqa-lab
  namespace: test-lnxcp
  ownerReferences:
  - apiVersion: clawqa.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: QALab
    name: suite-879573ae
    uid: 8e988507-1567-4518-8c2a-6b982e1ce819
  uid: 5bb27194-b5df-4a76-877f-61bcd72fc965
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  annotations:
    clawqa.dev/namespaces: test-lnxcp
  creationTimestamp: "2027-01-02T19:50:12Z"
  labels:
    clawqa.dev/credential-kind: telegram
  name: bots
  namespace: test-lnxcp-operator
  uid: cf651bc4-706e-4200-a9f2-86ec5f216fb3
type: Opaque
---
apiVersion: v1
data:
  format: MQ==
  record: eyJob2xkZXIiOnsibmFtZXNwYWNlIjoidGVzdC1sbnhjcCIsImxhYiI6InN1aXRlLTg3OTU3M2FlIiwidWlkIjoiOGU5ODg1MDctMTU2Ny00NTE4LThjMmEtNmI5ODJlMWNlODE5Iiwib3duZXIiOiJRQVN1aXRlL3N1aXRlIn0sImtpbmQiOiJ0ZWxlZ3JhbSIsInNvdXJjZSI6InBvb2wiLCJ0aWNrZXQiOjEsInNpbmNlIjoiMjAyNy0wMS0wMlQxOTo1MDoxNi4xOTcwNDIzOTFaIiwicGhhc2UiOiJIZWxkIiwiZ3JhbnQiOjEsImNyZWRlbnRpYWwiOiJib3RzIiwibGVhc2VzIjpbImNsYXdxYS1sZWFzZS0yM2Q3MDE5ZjM3ODc3ZGRiNzcxYjQ5MWE5NGU5MmE3OCIsImNsYXdxYS1sZWFzZS00NzkzYzM1MTRlMThmZTEyYTBkMDAzZDRhYjkwOWIyYiJdLCJoYW5kT3ZlciI6eyJwb2QiOiJzdWl0ZS04Nzk1NzNhZS1nYXRld2F5IiwicG9kVUlEIjoiMDJhODA2MTAtZjU2Mi00MDkzLWE4MGMtNjJjOWYxYTVmNTVkIiwibm9kZSI6Im5vZGUtMSJ9fQ==
kind: Secret
metadata:
  creationTimestamp: "2027-01-02T19:50:16Z"
  labels:
    clawqa.dev/ledger: claim
  name: clawqa-claim-8e988507-1567-4518-8c2a-6b982e1ce819
  namespace: test-lnxcp-operator
  uid: 28b45adf-2a00-4c95-bb83-424158fb4097
type: Opaque
---
apiVersion: v1
data:
  format: MQ==
  record: eyJob2xkZXIiOnsibmFtZXNwYWNlIjoidGVzdC1sbnhjcCIsImxhYiI6InN1aXRlLTg3OTU3M2FlIiwidWlkIjoiOGU5ODg1MDctMTU2Ny00NTE4LThjMmEtNmI5ODJlMWNlODE5Iiwib3duZXIiOiJRQVN1aXRlL3N1aXRlIn0sImtpbmQiOiJ0ZWxlZ3JhbSIsInNvdXJjZSI6InBvb2wiLCJjcmVkZW50aWFsIjoiYm90cyIsImNsYWltIjoiMjhiNDVhZGYtMmEwMC00Yzk1LWJiODMtNDI0MTU4ZmI0MDk3IiwiZ3JhbnQiOjEsInNpbmNlIjoiMjAyNy0wMS0wMlQxOTo1MDoxNi4yMjE5MDU1MzNaIiwiaGVhcnRiZWF0cyI6MCwiaGFuZE92ZXIiOnsicG9kIjoic3VpdGUtODc5NTczYWUtZ2F0ZXdheSIsInBvZFVJRCI6IjAyYTgwNjEwLWY1NjItNDA5My1hODBjLTYyYzlmMWE1ZjU1ZCIsIm5vZGUiOiJub2RlLTEifX0=
kind: Secret
metadata:
  creationTimestamp: "2027-01-02T19:50:16Z"
  labels:
    clawqa.dev/lease: telegram
    clawqa.dev/ledger: lease
  name: clawqa-lease-23d7019f37877ddb771b491a94e92a78
  namespace: test-lnxcp-operator
  uid: a16840de-c734-4128-9c72-e41eede449e5
type: Opaque
---
apiVersion: v1
data:
  format: MQ==
  record: eyJob2xkZXIiOnsibmFtZXNwYWNlIjoidGVzdC1sbnhjcCIsImxhYiI6InN1aXRlLTg3OTU3M2FlIiwidWlkIjoiOGU5ODg1MDctMTU2Ny00NTE4LThjMmEtNmI5ODJlMWNlODE5Iiwib3duZXIiOiJRQVN1aXRlL3N1aXRlIn0sImtpbmQiOiJ0ZWxlZ3JhbSIsInNvdXJjZSI6InBvb2wiLCJjcmVkZW50aWFsIjoiYm90cyIsImNsYWltIjoiMjhiNDVhZGYtMmEwMC00Yzk1LWJiODMtNDI0MTU4ZmI0MDk3IiwiZ3JhbnQiOjEsInNpbmNlIjoiMjAyNy0wMS0wMlQxOTo1MDoxNi4yMzAxNDUwODlaIiwiaGVhcnRiZWF0cyI6MCwiaGFuZE92ZXIiOnsicG9kIjoic3VpdGUtODc5NTczYWUtZ2F0ZXdheSIsInBvZFVJRCI6IjAyYTgwNjEwLWY1NjItNDA5My1hODBjLTYyYzlmMWE1ZjU1ZCIsIm5vZGUiOiJub2RlLTEifX0=
kind: Secret
metadata:
  creationTimestamp: "2027-01-02T19:50:16Z"
  labels:
    clawqa.dev/lease: telegram
    clawqa.dev/ledger: lease
  name: clawqa-lease-4793c3514e18fe12a0d003d4ab909b2b
  namespace: test-lnxcp-operator
  uid: e5e007a6-ece7-4453-9a64-e2124b9bb0b8
type: Opaque
---
apiVersion: v1
data:
  key: a2tra2tra2tra2tra2tra2tra2tra2tra2tra2tra2s=
kind: Secret
metadata:
  creationTimestamp: "2027-01-02T19:50:12Z"
  name: clawqa-manager-key
  namespace: test-lnxcp-operator
  uid: 5cbe62a5-125c-4967-b6dd-fe2fbf78238f
type: Opaque
---
apiVersion: v1
data:
  format: MQ==
  record: eyJraW5kIjoidGVsZWdyYW0iLCJlbnRyaWVzIjp7ImJvdHMiOnsidHVybiI6MSwiYXQiOiIyMDI3LTAxLTAyVDE5OjUwOjE2LjIzOTQ1MTEzNloifX19
kind: Secret
metadata:
  creationTimestamp: "2027-01-02T19:50:16Z"
  labels:
    clawqa.dev/ledger: usage
  name: clawqa-usage-telegram
  namespace: test-lnxcp-operator
  uid: 42f1a972-61bd-4a54-b7eb-93790bdc599d
type: Opaque
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  creationTimestamp: "2027-01-02T19:50:16Z"
  generation: 1
  labels:
    clawqa.dev/lab: suite-879573ae
    clawqa.dev/owner-uid: 589f2d75-ae52-4636-ac20-c7ca3129ab53
    clawqa.dev/run: "1"
    clawqa.dev/suite: suite
  name: suite-879573ae-clawqa-lab
  namespace: test-lnxcp
  ownerReferences:
  - apiVersion: clawqa.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: QALab
    name: suite-879573ae
    uid: 8e988507-1567-4518-8c2a-6b982e1ce819
  uid: f7fad557-9530-4079-95db-8cd520c91f09
spec:
  egress:
  - ports:
    - port: 8443
      protocol: TCP
    to:
    - podSelector:
        matchLabels:
          clawqa.dev/lab: suite-879573ae
  ingress:
  - from:
    - namespaceSelector:
        matchLabels:
          kubernetes.io/metadata.name: test-lnxcp-operator
      podSelector:
        matchLabels:
          app.kubernetes.io/component: manager
          app.kubernetes.io/name: clawqa
    - podSelector:
        matchLabels:
          clawqa.dev/lab: suite-879573ae
    ports:
    - port: 8443
      protocol: TCP
  - from:
    - namespaceSelector:
        matchLabels:
          kubernetes.io/metadata.name: test-lnxcp-operator
      podSelector:
        matchLabels:
          app.kubernetes.io/component: manager
          app.kubernetes.io/name: clawqa
    ports:
    - port: 8444
      protocol: TCP
  podSelector:
    matchLabels:
      clawqa.dev/lab: suite-879573ae
  policyTypes:
  - Ingress
  - Egress
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    kubectl.kubernetes.io/default-container: runner
  creationTimestamp: "2027-01-02T19:50:16Z"
  finalizers:
  - clawqa.dev/stop-proof
  generation: 1
  labels:
    clawqa.dev/lab: suite-879573ae
    clawqa.dev/owner-uid: 589f2d75-ae52-4636-ac20-c7ca3129ab53
    clawqa.dev/pod: gateway
    clawqa.dev/run: "1"
    clawqa.dev/suite: suite
  name: suite-879573ae-gateway
  namespace: test-lnxcp
  ownerReferences:
  - apiVersion: clawqa.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: QALab
    name: suite-879573ae
    uid: 8e988507-1567-4518-8c2a-6b982e1ce819
  uid: 02a80610-f562-4093-a80c-62c9f1a5f55d
spec:
  automountServiceAccountToken: false
  containers:
  - command:
    - /lab/tools/bin/clawqa
    - supervise
    - --socket
    - /lab/state/supervisor.sock
    - --install-dir
    - /app
    env:
    - name: NODE_DISABLE_COMPILE_CACHE
      value: "1"
    image: example.test/openclaw:1
    imagePullPolicy: IfNotPresent
    name: gateway
    resources:
      requests:
        cpu: 500m
        memory: 1536Mi
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop:
        - ALL
      readOnlyRootFilesystem: true
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: FallbackToLogsOnError
    volumeMounts:
    - mountPath: /lab/tools
      name: clawqa-tools
      readOnly: true
    - mountPath: /lab/state
      name: clawqa-state
    - mountPath: /tmp
      name: clawqa-tmp-gateway
    - mountPath: /app/dist/extensions/qa-channel
      name: clawqa-tools
      readOnly: true
      subPath: plugins/qa-channel
  - command:
    - /clawqa
    - runner
    - --listen
    - :8443
    - --identity
    - /lab/identity/identity.json
    - --state-dir
    - /lab/state
    - --private-dir
    - /lab/private
    - --socket
    - /lab/state/supervisor.sock
    - --keep-dir
    - /lab/kept
    image: example.test/clawqa:1
    imagePullPolicy: IfNotPresent
    name: runner
    resources:
      limits:
        memory: 1Gi
      requests:
        cpu: 20m
        memory: 80Mi
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop:
        - ALL
      readOnlyRootFilesystem: true
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: FallbackToLogsOnError
    volumeMounts:
    - mountPath: /lab/state
      name: clawqa-state
    - mountPath: /lab/private
      name: clawqa-private
    - mountPath: /lab/identity
      name: clawqa-identity
      readOnly: true
    - mountPath: /tmp
      name: clawqa-tmp-runner
    - mountPath: /lab/kept
      name: clawqa-kept
  - command:
    - /lab/tools/bin/clawqa
    - keeper
    - --listen
    - :8444
    - --identity
    - /lab/identity/identity.json
    - --dir
    - /lab/kept
    image: example.test/openclaw:1
    imagePullPolicy: IfNotPresent
    name: keeper
    resources:
      limits:
        memory: 512Mi
      requests:
        cpu: 1m
        memory: 32Mi
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop:
        - ALL
      readOnlyRootFilesystem: true
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: FallbackToLogsOnError
    volumeMounts:
    - mountPath: /lab/tools
      name: clawqa-tools
      readOnly: true
    - mountPath: /lab/kept
      name: clawqa-kept
    - mountPath: /lab/identity
      name: clawqa-keeper-identity
      readOnly: true
    - mountPath: /tmp
      name: clawqa-tmp-keeper
    workingDir: /lab/kept
  dnsPolicy: ClusterFirst
  enableServiceLinks: false
  initContainers:
  - command:
    - /clawqa
    - stage
    - --dir
    - /lab/tools
    - --driver
    - qa-channel
    - --channel
    - qa-channel
    image: example.test/clawqa:1
    imagePullPolicy: IfNotPresent
    name: stage
    resources:
      requests:
        cpu: 10m
        memory: 32Mi
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop:
        - ALL
      readOnlyRootFilesystem: true
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: FallbackToLogsOnError
    volumeMounts:
    - mountPath: /lab/tools
      name: clawqa-tools
    - mountPath: /tmp
      name: clawqa-tmp-stage
  nodeName: node-1
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: default-scheduler
  securityContext:
    runAsGroup: 1000
    runAsNonRoot: true
    runAsUser: 1000
    seccompProfile:
      type: RuntimeDefault
  terminationGracePeriodSeconds: 60
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: clawqa-identity
    secret:
      defaultMode: 420
      items:
      - key: runner
        path: identity.json
      secretName: suite-879573ae-clawqa-lab
  - emptyDir: {}
    name: clawqa-state
  - emptyDir: {}
    name: clawqa-private
  - emptyDir: {}
    name: clawqa-tools
  - emptyDir: {}
    name: clawqa-tmp-stage
  - emptyDir: {}
    name: clawqa-tmp-gateway
  - emptyDir: {}
    name: clawqa-tmp-runner
  - emptyDir: {}
    name: clawqa-kept
  - name: clawqa-keeper-identity
    secret:
      defaultMode: 420
      items:
      - key: keeper
        path: identity.json
      secretName: suite-879573ae-clawqa-lab
  - emptyDir: {}
    name: clawqa-tmp-keeper
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2027-01-02T19:50:16Z"
    status: "True"
    type: PodScheduled
  containerStatuses:
  - image: example.test/openclaw:1
    imageID: example.test/image@sha256:abc
    lastState: {}
    name: gateway
    ready: false
    restartCount: 0
    state:
      running:
        startedAt: null
  - image: example.test/clawqa:1
    imageID: example.test/image@sha256:abc
    lastState: {}
    name: runner
    ready: false
    restartCount: 0
    state:
      running:
        startedAt: null
  - image: example.test/openclaw:1
    imageID: example.test/image@sha256:abc
    lastState: {}
    name: keeper
    ready: false
    restartCount: 0
    state:
      running:
        startedAt: null
  phase: Running
  podIP: 127.77.0.10
  podIPs:
  - ip: 127.77.0.10
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2027-01-02T19:50:16Z"
  generation: 1
  labels:
    clawqa.dev/lab: suite-879573ae
    clawqa.dev/owner-uid: 589f2d75-ae52-4636-ac20-c7ca3129ab53
    clawqa.dev/pod: provider
    clawqa.dev/run: "1"
    clawqa.dev/suite: suite
  name: suite-879573ae-provider
  namespace: test-lnxcp
  ownerReferences:
  - apiVersion: clawqa.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: QALab
    name: suite-879573ae
    uid: 8e988507-1567-4518-8c2a-6b982e1ce819
  uid: 9c2c38b1-69f4-41b5-a0ab-ee752ce8cb81
spec:
  automountServiceAccountToken: false
  containers:
  - command:
    - /clawqa
    - provider
    - --listen
    - :8443
    - --identity
    - /lab/identity/identity.json
    - --mode
    - mock-openai
    image: example.test/clawqa:1
    imagePullPolicy: IfNotPresent
    name: provider
    resources:
      limits:
        memory: 512Mi
      requests:
        cpu: 10m
        memory: 64Mi
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop:
        - ALL
      readOnlyRootFilesystem: true
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: FallbackToLogsOnError
    volumeMounts:
    - mountPath: /lab/identity
      name: clawqa-identity
      readOnly: true
    - mountPath: /tmp
      name: clawqa-tmp-provider
  dnsPolicy: ClusterFirst
  enableServiceLinks: false
  nodeName: node-1
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: default-scheduler
  securityContext:
    runAsGroup: 1000
    runAsNonRoot: true
    runAsUser: 1000
    seccompProfile:
      type: RuntimeDefault
  terminationGracePeriodSeconds: 60
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: clawqa-identity
    secret:
      defaultMode: 420
      items:
      - key: provider
        path: identity.json
      secretName: suite-879573ae-clawqa-lab
  - emptyDir: {}
    name: clawqa-tmp-provider
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2027-01-02T19:50:16Z"
    status: "True"
    type: PodScheduled
  containerStatuses:
  - image: example.test/clawqa:1
    imageID: example.test/image@sha256:abc
    lastState: {}
    name: provider
    ready: false
    restartCount: 0
    state:
      running:
        startedAt: null
  phase: Running
  podIP: 127.77.0.11
  podIPs:
  - ip: 127.77.0.11
  qosClass: Burstable
