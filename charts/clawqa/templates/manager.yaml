apiVersion: apps/v1
kind: Deployment
metadata:
  name: clawqa-manager
  namespace: {{ .Release.Namespace | quote }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    # Each lab's NetworkPolicy admits the manager by these labels.
    matchLabels:
      app.kubernetes.io/name: clawqa
      app.kubernetes.io/component: manager
  template:
    metadata:
      labels:
        app.kubernetes.io/name: clawqa
        app.kubernetes.io/component: manager
    spec:
      serviceAccountName: clawqa-manager
      {{- include "clawqa.podSpec" . | nindent 6 }}
      containers:
        - name: manager
          {{- include "clawqa.container" . | nindent 10 }}
          command: [/clawqa-manager]
          args:
            - {{ print "--namespace=" .Release.Namespace | quote }}
            - {{ print "--watch-namespace=" .Values.watchNamespace | quote }}
            - {{ include "clawqa.image" . | print "--harness-image=" | quote }}
            - {{ print "--gateway-image=" .Values.gatewayImage | quote }}
            {{- range list "browser" "servers" "plugins" }}
            - {{ include "clawqa.released" (list $ . (get $.Values (print . "Image"))) | printf "--%s-image=%s" . | quote }}
            {{- end }}
            - {{ join "," .Values.convex.namespaces | print "--convex-namespaces=" | quote }}
            {{- range .Values.imagePullSecrets }}
            - {{ print "--image-pull-secret=" .name | quote }}
            {{- end }}
            {{- range .Values.extraArgs }}
            - {{ quote . }}
            {{- end }}
          env:
            # The heap is mostly the cache, which the default lets double between collections.
            - {name: GOGC, value: "30"}
            - name: GOMEMLIMIT
              valueFrom: {resourceFieldRef: {resource: limits.memory}}
          envFrom:
            - secretRef: {name: {{ quote .Values.convex.secretName }}, optional: true}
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
