apiVersion: v1
kind: Namespace
metadata:
  name: clawqa-system
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: clawqa-manager
spec:
  replicas: 1
  selector:
    # Each lab's NetworkPolicy admits the manager by these labels.
    matchLabels: &labels
      app.kubernetes.io/name: clawqa
      app.kubernetes.io/component: manager
  template:
    metadata:
      labels: *labels
    spec:
      serviceAccountName: clawqa-manager
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: manager
          image: clawqa
          command: [/clawqa-manager]
          args:
            - --namespace=$(NAMESPACE)
            - --harness-image=$(HARNESS_IMAGE)
          env:
            - name: NAMESPACE
              valueFrom: {fieldRef: {fieldPath: metadata.namespace}}
            - name: HARNESS_IMAGE
              value: clawqa
            # The heap is mostly the cache, which the default lets double between collections.
            - {name: GOGC, value: "30"}
            - name: GOMEMLIMIT
              valueFrom: {resourceFieldRef: {resource: limits.memory}}
          envFrom:
            # The Convex broker's settings, if there is one.
            - secretRef: {name: clawqa-convex, optional: true}
          ports:
            - {name: metrics, containerPort: 8080}
            - {name: probes, containerPort: 8081}
          livenessProbe:
            httpGet: {path: /healthz, port: probes}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: probes}
            periodSeconds: 2
            timeoutSeconds: 5
          resources:
            requests: {cpu: 20m, memory: 64Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
