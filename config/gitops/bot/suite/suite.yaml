apiVersion: clawqa.dev/v1alpha1
kind: QASuite
metadata:
  name: bot
spec:
  gateway:
    image: openclaw
    configFrom:
      configMap: {name: bot-config}
  compareWith:
    gateway:
      image: ${DEPLOYED_IMAGE}
      configFrom: {configMap: {name: bot-deployed}, key: openclaw.json}
  timeout: 20m
