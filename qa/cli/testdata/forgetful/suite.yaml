apiVersion: clawqa.dev/v1alpha1
kind: QASuite
metadata:
  name: forgetful
spec:
  select:
    ids: [dm-chat-baseline]
  compareWith:
    state: Carried
    gateway:
      plugins: []
