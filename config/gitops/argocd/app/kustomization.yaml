# The path of an Argo CD Application. Its waves are the config, the suite, the workload and the new baseline.
resources:
  - ../../bot/workload
  - ../../bot/suite
  - ../../bot/baseline
components:
  - ../../name-references
  - ../../bot/release
  - ../../bot/advance
patches:
  - path: hook.yaml
  - patch: '{apiVersion: v1, kind: ConfigMap, metadata: {name: bot-config, annotations: {argocd.argoproj.io/sync-wave: "-2"}}}'
  - patch: '{apiVersion: v1, kind: ConfigMap, metadata: {name: bot-deployed, annotations: {argocd.argoproj.io/sync-wave: "1"}}}'
