# Generated from the chart by hack/olm. Do not edit.
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/instance: telark
    app.kubernetes.io/name: telark
    app.kubernetes.io/version: 0.2.0
  name: telark-whoami
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: telark-whoami
subjects:
- apiGroup: rbac.authorization.k8s.io
  kind: Group
  name: system:authenticated
