# Generated from the chart by hack/olm. Do not edit.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/instance: telark
    app.kubernetes.io/name: telark
    app.kubernetes.io/version: 0.2.0
  name: telark-whoami
rules:
- apiGroups:
  - telark.io
  resourceNames:
  - "~"
  resources:
  - users/access
  verbs:
  - get
- apiGroups:
  - telark.io
  resourceNames:
  - "~"
  resources:
  - users/account
  verbs:
  - get
  - create
