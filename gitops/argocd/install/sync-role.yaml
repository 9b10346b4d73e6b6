# All that Argo CD needs of Telark, where it is not a cluster admin. It can decide nothing with it.
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: argocd-plans, namespace: telark}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: telark-sync}
subjects:
  - {kind: ServiceAccount, name: argocd-application-controller, namespace: argocd}
