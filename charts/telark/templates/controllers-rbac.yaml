apiVersion: v1
kind: ServiceAccount
{{ include "telark.metadata" (list . "telark-controllers") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "telark.clusterMetadata" (list . "telark-controllers") }}
rules:
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get, list, watch]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingadmissionpolicies, validatingadmissionpolicybindings]
    verbs: [get, list, watch, create, update, delete]
  # The patch is the probe, which is always a dry-run.
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterroles]
    resourceNames: [telark-policy-owner]
    verbs: [get, list, watch, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
{{ include "telark.metadata" (list . "telark-controllers") }}
rules:
  - apiGroups: [telark.io]
    resources: [applications, protectionplans]
    verbs: [get, list, watch]
  - apiGroups: [telark.io]
    resources: [protectionplans/status]
    verbs: [update]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, create, update]
  - apiGroups: [""]
    resources: [events]
    verbs: [create, patch]
---
{{ include "telark.binding" (list . "ClusterRoleBinding" "telark-controllers" "ClusterRole" "telark-controllers" "telark-controllers") }}
---
{{ include "telark.binding" (list . "RoleBinding" "telark-controllers" "Role" "telark-controllers" "telark-controllers") }}
