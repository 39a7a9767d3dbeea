nameReference:
  - kind: ConfigMap
    version: v1
    fieldSpecs:
      - {group: clawqa.dev, path: spec/sources/configMap/name}
      - {group: clawqa.dev, path: spec/gateway/configFrom/configMap/name}
      - {group: clawqa.dev, path: spec/gateway/workspaceFrom/configMap/name}
      - {group: clawqa.dev, path: spec/gateway/plugins/configMap/name}
      - {group: clawqa.dev, path: spec/compareWith/gateway/configFrom/configMap/name}
      - {group: clawqa.dev, path: spec/compareWith/gateway/workspaceFrom/configMap/name}
      - {group: clawqa.dev, path: spec/compareWith/gateway/plugins/configMap/name}
      - {group: clawqa.dev, path: spec/provider/fixtures/name}
      - {group: clawqa.dev, path: spec/pod/trustedCAs/name}
  - kind: Secret
    version: v1
    fieldSpecs:
      - {group: clawqa.dev, path: spec/sources/git/secretRef/name}
      - {group: clawqa.dev, path: spec/checkout/secretRef/name}
      - {group: clawqa.dev, path: spec/gateway/configFrom/secret/name}
      - {group: clawqa.dev, path: spec/gateway/workspaceFrom/secret/name}
      - {group: clawqa.dev, path: spec/gateway/plugins/secret/name}
      - {group: clawqa.dev, path: spec/compareWith/gateway/configFrom/secret/name}
      - {group: clawqa.dev, path: spec/compareWith/gateway/workspaceFrom/secret/name}
      - {group: clawqa.dev, path: spec/compareWith/gateway/plugins/secret/name}
      - {group: clawqa.dev, path: spec/compareWith/stateFrom/secretRef/name}
      - {group: clawqa.dev, path: spec/credentials/secretRef/name}
      - {group: clawqa.dev, path: spec/provider/secretRef/name}
      - {group: clawqa.dev, path: spec/artifacts/secretRef/name}
      - {group: clawqa.dev, path: spec/pod/imagePullSecrets/name}
# The baseline, spec.compareWith.gateway.image, is left out: it must stay behind when the candidate moves.
images:
  - {group: clawqa.dev, path: spec/gateway/image}
  - {kind: ConfigMap, path: data/DEPLOYED_IMAGE}
