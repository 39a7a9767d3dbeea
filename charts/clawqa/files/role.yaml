---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: clawqa-manager
rules:
- apiGroups:
  - ""
  resources:
  - configmaps
  verbs:
  - create
  - delete
  - get
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - events
  verbs:
  - list
- apiGroups:
  - ""
  resources:
  - namespaces
  verbs:
  - get
- apiGroups:
  - ""
  resources:
  - pods
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - ""
  resources:
  - secrets
  verbs:
  - create
  - delete
- apiGroups:
  - clawqa.dev
  resources:
  - qalabs
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - clawqa.dev
  resources:
  - qalabs/finalizers
  - qalabs/status
  - qascenarios/finalizers
  - qascenarios/status
  - qasuites/finalizers
  - qasuites/status
  verbs:
  - update
- apiGroups:
  - clawqa.dev
  resources:
  - qascenarios
  verbs:
  - create
  - delete
  - get
  - list
  - watch
- apiGroups:
  - clawqa.dev
  resources:
  - qasuites
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - events.k8s.io
  resources:
  - events
  verbs:
  - create
  - patch
- apiGroups:
  - networking.k8s.io
  resources:
  - networkpolicies
  verbs:
  - create
  - delete
  - list
