# Where `make push` put this release's images, such as registry.example.com/clawqa. Set this or image.
registry: ""
# clawqa's own image, for the manager and for each lab's runner and provider. Default: <registry>/clawqa:<appVersion>.
image: ""
# The Gateway image of suites that name none.
gatewayImage: ghcr.io/openclaw/openclaw:2026.9.6
# Chromium, for scenarios that need a browser. Default: <registry>/browser:<appVersion>.
browserImage: ""
# Crabline and AIMock. Default: <registry>/servers:<appVersion>.
serversImage: ""
# OpenClaw's channel plugins, for suites that name none. Default: <registry>/plugins:<appVersion>.
pluginsImage: ""

# The one namespace to run suites in, which must exist. The chart then makes Roles and no ClusterRole. Default: all.
watchNamespace: ""
# Where suites may take a credential from a Secret of their own. The manager gets the right to read Secrets there.
secretNamespaces: ["*"]
convex:
  # A Secret in the release's namespace with OPENCLAW_QA_CONVEX_SITE_URL and OPENCLAW_QA_CONVEX_SECRET_CI.
  # There is no broker unless it exists when the manager starts.
  secretName: clawqa-convex
  # The namespaces that may lease from the broker, or "*".
  namespaces: []

monitoring:
  # Adds a ServiceMonitor and alert rules, which need the Prometheus Operator, and a dashboard for Grafana's sidecar.
  enabled: false
  # Labels for those objects, such as the one that your Prometheus selects by.
  labels: {}

# One replica leads and the others stand by.
replicas: 1
# More flags for `clawqa manager`, such as --start-deadline=10m.
extraArgs: []
# How long `helm uninstall` waits for labs and leases to go before it fails. Keep it below Helm's --timeout.
uninstallTimeout: 3m

resources:
  requests: {cpu: 20m, memory: 64Mi}
  limits: {memory: 1Gi}
# For the manager. Labs try the Secrets of the same names in their own namespaces.
imagePullSecrets: []
nodeSelector: {}
tolerations: []
