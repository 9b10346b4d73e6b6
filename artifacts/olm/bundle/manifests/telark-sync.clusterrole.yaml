# Generated from the chart by hack/olm. Do not edit.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/instance: telark
    app.kubernetes.io/name: telark
    app.kubernetes.io/version: 0.2.0
  name: telark-sync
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
  - create
  - update
  - patch
  - delete
