# Lets Argo CD write Telark's objects if it is not a cluster admin. The role cannot approve or cancel plans.
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: argocd-plans, namespace: telark}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: telark-sync}
subjects:
  - {kind: ServiceAccount, name: argocd-application-controller, namespace: argocd}
