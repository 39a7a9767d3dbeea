version: "2"

run:
  build-tags: [envtest, gateway, e2e, full, conformance]

linters:
  default: standard
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - forbidigo
    - gocheckcompilerdirectives
    - gocritic
    - misspell
    - nilnesserr
    - nolintlint
    - nosprintfhostport
    - revive
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    depguard:
      rules:
        # Imports go down this list. Each rule keeps its layer from all but the folders of qa/ that it names.
        layer-controllers: {files: [&below "**/{api,internal,qa}/**"], deny: [{pkg: github.com/clawqa/clawqa/controllers}]}
        layer-cli:
          files: [*below, "!**/qa/cli/**"]
          deny: [{pkg: github.com/clawqa/clawqa/qa/cli}]
        layer-cmd:
          files: [*below, "!**/qa/{cli,cmd}/**"]
          deny: [{pkg: github.com/clawqa/clawqa/qa/cmd/}]
        layer-local:
          files: [*below, "!**/qa/{cli,cmd,local}/**"]
          deny: [{pkg: github.com/clawqa/clawqa/qa/local}]
        layer-lab:
          files: [*below, "!**/qa/{cli,cmd,local,lab}/**"]
          deny: [{pkg: github.com/clawqa/clawqa/qa/lab/}]
        layer-run:
          files: [*below, "!**/qa/{cli,cmd,local,lab,run}/**"]
          deny: [{pkg: github.com/clawqa/clawqa/qa/run}]
        layer-report:
          files: [*below, "!**/qa/{cli,cmd,local,lab,run,report}/**"]
          deny: [{pkg: github.com/clawqa/clawqa/qa/report}]
        layer-flow:
          files: [*below, "!**/qa/{cli,cmd,local,lab,run,report,flow}/**"]
          deny: [{pkg: github.com/clawqa/clawqa/qa/flow}]
        layer-lanes:
          files: [*below, "!**/qa/{cli,cmd,local,lab,run,report,flow,lanes}/**"]
          deny: [{pkg: github.com/clawqa/clawqa/qa/lanes}]
        layer-transport:
          files: [*below, "!**/qa/{cli,cmd,local,lab,run,report,flow,lanes,transport,provider}/**"]
          deny: [{pkg: github.com/clawqa/clawqa/qa/transport}, {pkg: github.com/clawqa/clawqa/qa/provider}]
        # The package qa/openclaw itself is only constants, which any layer of qa/ may use.
        layer-openclaw:
          files: [*below, "!**/qa/{cli,cmd,local,lab,run,report,flow,lanes,transport,provider,openclaw}/**"]
          deny: [{pkg: github.com/clawqa/clawqa/qa/openclaw/}]
        layer-supervisor:
          files: [*below, "!**/qa/{cli,cmd,local,lab,run,report,flow,lanes,transport,provider,openclaw,supervisor,labapi,credential}/**"]
          deny: [{pkg: github.com/clawqa/clawqa/qa/supervisor}, {pkg: github.com/clawqa/clawqa/qa/labapi}, {pkg: github.com/clawqa/clawqa/qa/credential}]
        layer-scenario:
          files: [*below, "!**/qa/{cli,cmd,local,lab,run,report,flow,lanes,transport,provider,openclaw,supervisor,labapi,credential,scenario}/**"]
          deny: [{pkg: github.com/clawqa/clawqa/qa/scenario}]
        layer-qa: {files: ["**/{api,internal}/**"], deny: [{pkg: github.com/clawqa/clawqa/qa/}]}
        only-the-cli-has-a-cluster:
          files: ["**/qa/**", "!**/qa/cli/**"]
          deny:
            - {pkg: k8s.io/client-go, desc: in qa/ only qa/cli talks to Kubernetes}
            - {pkg: sigs.k8s.io/controller-runtime, desc: in qa/ only qa/cli talks to Kubernetes}
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^httputil\.(ReverseProxy|NewSingleHostReverseProxy)$
          msg: it cuts replies under load; use internal/httpx
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: error-naming
        - name: error-return
        - name: exported
          arguments: [disableStutteringCheck]
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: superfluous-else
  exclusions:
    presets: [std-error-handling]
    rules:
      - {path: '_test\.go$|^internal/testing/', linters: [depguard], text: "list 'layer-"}
      - {path: ^internal/httpx/, linters: [forbidigo]}

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
