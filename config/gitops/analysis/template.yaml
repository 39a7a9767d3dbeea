# For Kargo's verification and for Argo Rollouts. It checks an image against the bot that is deployed in its namespace.
apiVersion: argoproj.io/v1alpha1
kind: AnalysisTemplate
metadata:
  name: clawqa-check
spec:
  args:
    - name: image
    - {name: bot, value: deploy/bot}
    - {name: namespace, value: bot}
  metrics:
    - name: check
      provider:
        job:
          spec:
            # A second try could pass by luck.
            backoffLimit: 0
            template:
              spec:
                serviceAccountName: clawqa-check
                restartPolicy: Never
                securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
                containers:
                  - name: check
                    image: registry.example.com/clawqa/clawqa:0.1.0
                    args: [check, "{{args.bot}}", "--namespace={{args.namespace}}", "--image={{args.image}}", --output-dir=/reports]
                    securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
                    volumeMounts: [{name: reports, mountPath: /reports}]
                volumes: [{name: reports, emptyDir: {}}]
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: clawqa-check
---
# In the bot's namespace. The check reads the bot's manifests, and makes a suite and its Secrets.
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: clawqa-check
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: edit}
subjects:
  - {kind: ServiceAccount, name: clawqa-check, namespace: bot}
