resources: [../../../bot/baseline]
components: [../../../name-references, ../../../bot/release, ../../../bot/advance]
# The release's own ConfigMap belongs to the other Kustomizations.
patches:
  - patch: '{apiVersion: v1, kind: ConfigMap, metadata: {name: bot-config, annotations: {config.kubernetes.io/local-config: "true"}}}'
