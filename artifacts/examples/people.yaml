# alice may write plans, deploy to the namespace shop and roll back. alice and bob may both approve plans.
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: authors, namespace: telark}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: telark-author}
subjects:
  - {apiGroup: rbac.authorization.k8s.io, kind: User, name: alice}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: approvers, namespace: telark}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: telark-approver}
subjects:
  - {apiGroup: rbac.authorization.k8s.io, kind: User, name: alice}
  - {apiGroup: rbac.authorization.k8s.io, kind: User, name: bob}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: deployers, namespace: shop}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: edit}
subjects:
  - {apiGroup: rbac.authorization.k8s.io, kind: User, name: alice}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: operators, namespace: telark}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: telark-operator}
subjects:
  - {apiGroup: rbac.authorization.k8s.io, kind: User, name: alice}
