namespace: bot-qa
resources: [../base]
