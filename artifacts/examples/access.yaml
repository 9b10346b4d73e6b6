# dana's group gives her the level Owner on plans. A deny rule stops her from approving them.
apiVersion: telark.io/v1beta1
kind: User
metadata: {name: dana, namespace: telark}
spec:
  username: dana
  email: dana@example.com
  roleRefs: [r-00000-0000-0004] # The built-in ReadOnly.
---
apiVersion: telark.io/v1beta1
kind: Group
metadata: {name: release-team, namespace: telark}
spec:
  userRefs: [dana]
  roleRefs: [planner]
---
apiVersion: telark.io/v1beta1
kind: AccessRole
metadata: {name: planner, namespace: telark}
spec:
  scopesAndPermissions:
    - scope: protection-plans
      level: Owner
      rules: [protection-plans.approveprotectionplan.deny]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: release-team, namespace: telark}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: telark-member}
subjects:
  - {apiGroup: rbac.authorization.k8s.io, kind: User, name: dana@example.com}
