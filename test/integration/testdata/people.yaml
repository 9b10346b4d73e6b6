apiVersion: v1
kind: List
items:
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: authors, namespace: telark}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: telark-author}
    subjects: [{kind: User, name: alice}, {kind: User, name: carol}, {kind: User, name: only-author}]
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: approvers, namespace: telark}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: telark-approver}
    subjects: [{kind: User, name: alice}, {kind: User, name: bob}, {kind: User, name: carol}]
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: viewers, namespace: telark}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: telark-viewer}
    subjects: [{kind: User, name: viewer}]
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: operators, namespace: telark}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: telark-operator}
    subjects: [{kind: User, name: operator}]
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: robots, namespace: telark}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: telark-sync}
    subjects: [{kind: User, name: flux}]
