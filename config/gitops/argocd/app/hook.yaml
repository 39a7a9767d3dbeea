apiVersion: clawqa.dev/v1alpha1
kind: QASuite
metadata:
  name: bot
  annotations:
    # A hook runs in every sync and every retry. ApplyOutOfSyncOnly would pass over a plain resource that has failed.
    argocd.argoproj.io/hook: Sync
    argocd.argoproj.io/hook-delete-policy: BeforeHookCreation
    argocd.argoproj.io/sync-wave: "-1"
spec:
  compareWith:
    # Argo CD fills in no variable. Raise this after a rollout.
    gateway: {image: "ghcr.io/openclaw/openclaw:2026.9.6"}
  # The next sync deletes the suite, and with it any artifacts in ConfigMaps.
  artifacts:
    bucket: s3://your-bucket?region=us-east-1
    secretRef: {name: artifact-bucket}
