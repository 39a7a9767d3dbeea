# What is released: the Gateway's image and its config. The suite and the workload both take them from here.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
images:
  - {name: openclaw, newName: ghcr.io/openclaw/openclaw, newTag: 2026.9.6}
configMapGenerator:
  # The name gets a hash of the content, so an edit changes the suite's spec and voids its last verdict.
  - name: bot-config
    files: [openclaw.json]
    options:
      # The config's own ${…} are not for Flux.
      annotations: {kustomize.toolkit.fluxcd.io/substitute: disabled}
