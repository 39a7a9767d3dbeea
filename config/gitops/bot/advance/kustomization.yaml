# Copies the release to a ConfigMap with a fixed name. Applied after a rollout, that is what the suite compares with.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
replacements:
  - source: {kind: ConfigMap, name: bot-config, fieldPath: 'data.[openclaw.json]'}
    targets:
      - select: {name: bot-deployed}
        fieldPaths: ['data.[openclaw.json]']
