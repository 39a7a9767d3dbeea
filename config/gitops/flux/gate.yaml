# The Kustomizations must name the same source. Only then does Flux hold bot back until bot-qa has passed that very commit.
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: bot-qa
  namespace: flux-system
spec:
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ./config/gitops/flux/qa
  targetNamespace: bot-qa
  prune: true
  wait: true
  # Longer than the suite's own timeout.
  timeout: 25m
  interval: 10m
  retryInterval: 1m
  postBuild:
    substituteFrom: [{kind: ConfigMap, name: bot-deployed}]
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: bot
  namespace: flux-system
spec:
  dependsOn:
    - name: bot-qa
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ./config/gitops/flux/production
  targetNamespace: bot
  prune: true
  wait: true
  interval: 10m
---
# Once the bot runs a commit, that becomes the baseline.
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: bot-deployed
  namespace: flux-system
spec:
  dependsOn:
    - name: bot
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ./config/gitops/flux/deployed
  prune: false
  interval: 10m
