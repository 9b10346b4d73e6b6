# Flux applies plans as this service account, which cannot approve or cancel them.
apiVersion: v1
kind: ServiceAccount
metadata: {name: telark-plans, namespace: flux-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: flux-plans, namespace: telark}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: telark-sync}
subjects:
  - {kind: ServiceAccount, name: telark-plans, namespace: flux-system}
