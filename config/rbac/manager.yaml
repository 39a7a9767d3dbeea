apiVersion: v1
kind: ServiceAccount
metadata:
  name: clawqa-manager
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: clawqa-manager
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: clawqa-manager}
subjects:
  - {kind: ServiceAccount, name: clawqa-manager}
---
# What the manager needs in its own namespace only: its key, the pool, the leases, and leader election.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: clawqa-manager
rules:
  - {apiGroups: [""], resources: [secrets], verbs: [get, list, update]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, create, update]}
  - {apiGroups: [""], resources: [events], verbs: [create, patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: clawqa-manager
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: clawqa-manager}
subjects:
  - {kind: ServiceAccount, name: clawqa-manager}
---
# For the Secrets that suites name, and the snapshots of them: one at a time, by name, and never a list or a watch.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: clawqa-secret-reader
rules:
  - {apiGroups: [""], resources: [secrets], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: clawqa-secret-reader
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: clawqa-secret-reader}
subjects:
  - {kind: ServiceAccount, name: clawqa-manager}
