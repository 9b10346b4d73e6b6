{{- define "telark.viewerRules" }}
  - apiGroups: [telark.io]
    resources: [accessroles, applications, categories, groups, protectionplans, telarkconfigs, users]
    verbs: [get, list, watch]
  - apiGroups: [telark.io]
    resources: [applications/snapshots, protectionplans/report, protectionplans/violations]
    verbs: [get]
{{- end }}

{{- /* kubectl patch --subresource reads before it writes. */}}
{{- $act := "[get, create, update, patch]" }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "telark.clusterMetadata" (list . "telark-viewer") }}
rules: {{- include "telark.viewerRules" . }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "telark.clusterMetadata" (list . "telark-author") }}
rules: {{- include "telark.viewerRules" . }}
  - apiGroups: [telark.io]
    resources: [protectionplans]
    verbs: [create, update, patch, delete]
  # Deleting an application would erase its history.
  - apiGroups: [telark.io]
    resources: [applications]
    verbs: [create, update, patch]
  - apiGroups: [telark.io]
    resources: [protectionplans/reactivate]
    verbs: {{ $act }}
  - apiGroups: [telark.io]
    resources: [protectionplans/approve]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "telark.clusterMetadata" (list . "telark-approver") }}
rules: {{- include "telark.viewerRules" . }}
  - apiGroups: [telark.io]
    resources: [protectionplans/approve, protectionplans/cancel, protectionplans/exceptions, protectionplans/reactivate]
    verbs: {{ $act }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "telark.clusterMetadata" (list . "telark-operator") }}
rules: {{- include "telark.viewerRules" . }}
  - apiGroups: [telark.io]
    resources: [applications/resume, applications/rollback, applications/sync]
    verbs: {{ $act }}
  {{- if .Values.rollback.anyNamespace }}
  - apiGroups: [telark.io]
    resources: [applications/rollback]
    verbs: [escalate]
  {{- end }}
---
# For Argo CD or Flux: all that a file in Git can say, and no decision.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "telark.clusterMetadata" (list . "telark-sync") }}
rules:
  - apiGroups: [telark.io]
    resources: [accessroles, applications, categories, groups, protectionplans, telarkconfigs, users]
    verbs: [get, list, watch, create, update, patch, delete]
