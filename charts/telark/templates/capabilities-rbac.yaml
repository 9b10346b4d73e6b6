{{- if .Values.capabilities.enabled }}
apiVersion: v1
kind: ServiceAccount
{{ include "telark.metadata" (list . "telark-capabilities") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "telark.clusterMetadata" (list . "telark-capabilities") }}
rules:
  - apiGroups: [naftiko.io]
    resources: [capabilities]
    verbs: [get, list, watch]
  # On some clusters, setting blockOwnerDeletion requires the permission to update the owner's finalizers.
  - apiGroups: [naftiko.io]
    resources: [capabilities/finalizers, capabilities/status]
    verbs: [update]
  - apiGroups: [naftiko.io]
    resources: [capabilityclasses]
    verbs: [list, watch, create]
  # To check that a bound Secret has its key, and to watch Secrets. RBAC cannot grant access to metadata alone.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [configmaps, services]
    verbs: [get, list, watch, create, update]
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [get, list, watch, create, update]
  - apiGroups: [autoscaling]
    resources: [horizontalpodautoscalers]
    verbs: [get, list, watch, create, update]
  # Only these two kinds need delete. A change of the spec can make an Ingress or a ServiceMonitor unnecessary.
  - apiGroups: [networking.k8s.io]
    resources: [ingresses]
    verbs: [get, list, watch, create, update, delete]
  - apiGroups: [monitoring.coreos.com]
    resources: [servicemonitors]
    verbs: [get, list, watch, create, update, delete]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames: [servicemonitors.monitoring.coreos.com]
    verbs: [list, watch]
---
# Leader election.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
{{ include "telark.metadata" (list . "telark-capabilities") }}
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [telark-capabilities]
    verbs: [get, update]
  - apiGroups: [""]
    resources: [events]
    verbs: [create, patch]
---
{{ include "telark.binding" (list . "ClusterRoleBinding" "telark-capabilities" "ClusterRole" "telark-capabilities" "telark-capabilities") }}
---
{{ include "telark.binding" (list . "RoleBinding" "telark-capabilities" "Role" "telark-capabilities" "telark-capabilities") }}
{{- /* Aggregating to edit is safe: that role can already create the objects that run a Capability. */}}
{{- range $role, $verbs := dict "view" "[get, list, watch]" "edit" "[get, list, watch, create, update, patch, delete, deletecollection]" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "telark.clusterMetadata" (list $ (print "telark-capabilities-" $role)) }}
    rbac.authorization.k8s.io/aggregate-to-{{ $role }}: "true"
rules:
  - apiGroups: [naftiko.io]
    resources: [capabilities]
    verbs: {{ $verbs }}
{{- end }}
{{- end }}
