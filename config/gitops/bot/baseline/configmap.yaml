apiVersion: v1
kind: ConfigMap
metadata:
  name: bot-deployed
data:
  DEPLOYED_IMAGE: openclaw
  openclaw.json: ""
