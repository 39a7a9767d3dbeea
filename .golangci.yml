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
        qa-stands-alone:
          files: ["**/qa/**"]
          deny:
            - {pkg: github.com/clawqa/clawqa/controllers, desc: qa/ also runs with no operator}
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
      - {path: ^internal/httpx/, linters: [forbidigo]}

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
