# Generated from the chart by hack/olm. Do not edit.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/instance: telark
    app.kubernetes.io/name: telark
    app.kubernetes.io/version: 0.2.0
  name: telark-operator
rules:
- apiGroups:
  - telark.io
  resources:
  - accessroles
  - applications
  - categories
  - groups
  - protectionplans
  - telarkconfigs
  - users
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - telark.io
  resources:
  - applications/insights
  - applications/snapshots
  - protectionplans/report
  - protectionplans/violations
  - telarkconfigs/trust
  - users/access
  verbs:
  - get
- apiGroups:
  - telark.io
  resources:
  - insights
  verbs:
  - list
- apiGroups:
  - telark.io
  resources:
  - protectionplans/preflight
  verbs:
  - get
  - create
- apiGroups:
  - telark.io
  resources:
  - evidence
  verbs:
  - create
- apiGroups:
  - telark.io
  resources:
  - breakglasses
  verbs:
  - create
- apiGroups:
  - telark.io
  resources:
  - applications/insights
  - applications/resume
  - applications/rollback
  - applications/sync
  verbs:
  - get
  - create
  - update
  - patch
