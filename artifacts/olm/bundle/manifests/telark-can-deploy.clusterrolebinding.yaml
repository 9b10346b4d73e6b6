# Generated from the chart by hack/olm. Do not edit.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/instance: telark
    app.kubernetes.io/name: telark
    app.kubernetes.io/version: 0.2.0
  name: telark-can-deploy
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: telark-can-deploy
subjects:
- apiGroup: rbac.authorization.k8s.io
  kind: Group
  name: system:authenticated
