{{ include "telark.serviceAccount" (list . "controllers") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "telark.clusterMetadata" (list . "telark-controllers") }}
rules:
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get, list, watch]
  # The policies of the engine that is not chosen are only removed, after a change of engine.
  {{- $kyverno := eq .Values.enforcement.engine "kyverno" }}
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingadmissionpolicies, validatingadmissionpolicybindings]
    verbs: [get, list, watch, {{ if not $kyverno }}create, update, {{ end }}delete]
  - apiGroups: [policies.kyverno.io]
    resources: [validatingpolicies]
    verbs: [get, list, watch, {{ if $kyverno }}create, update, {{ end }}delete]
  {{- if $kyverno }}
  # To find what would get past a policy.
  - apiGroups: [policies.kyverno.io]
    resources: [policyexceptions]
    verbs: [list]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingwebhookconfigurations]
    resourceNames: [kyverno-resource-validating-webhook-cfg]
    verbs: [get]
  {{- end }}
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterroles]
    resourceNames: [telark-policy-owner]
    verbs: [get, list, watch]
  # Only an Event says that a container was killed for failing a probe.
  - apiGroups: [""]
    resources: [events]
    verbs: [list]
  # To see why pods fail, and to find the operators that a plan would keep from replacing theirs.
  - apiGroups: [""]
    resources: [pods]
    verbs: [get, list, watch]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterrolebindings, clusterroles]
    verbs: [list]
  # The probes, which are always dry-runs.
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterroles]
    resourceNames: [{{ range until 16 }}telark-probe-{{ printf "%x" . }}, {{ end }}telark-probe-clock]
    verbs: [create, patch]
  {{- if .Values.enforcement.clock }}
  # Kubernetes asks this of whoever writes a policy that reads Leases.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, list]
  {{- end }}
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    resourceNames: [telark-observer]
    verbs: [get, update]
  {{- include "telark.applicationRules" (list . "[get, list, watch, create, update, patch]") | nindent 2 }}
  {{- include "telark.prunableRules" "[delete]" | nindent 2 }}
  {{- include "telark.roleRules" "[get, list, watch]" | nindent 2 }}
  {{- if .Values.rollback.rbac }}
  {{- include "telark.roleRules" "[create, update, patch, delete]" | nindent 2 }}
  # Kubernetes otherwise lets the controllers grant only what they hold. The API server judges the caller instead.
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [roles]
    verbs: [bind, escalate]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterroles]
    verbs: [bind]
  {{- end }}
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames:
      - applications.argoproj.io
      - grpcroutes.gateway.networking.k8s.io
      - helmreleases.helm.toolkit.fluxcd.io
      - httproutes.gateway.networking.k8s.io
      - kustomizations.kustomize.toolkit.fluxcd.io
      - tcproutes.gateway.networking.k8s.io
      - tlsroutes.gateway.networking.k8s.io
      - udproutes.gateway.networking.k8s.io
      - validatingpolicies.policies.kyverno.io
      - verticalpodautoscalers.autoscaling.k8s.io
    verbs: [list, watch]
  - apiGroups: [metrics.k8s.io]
    resources: [pods]
    verbs: [list]
  - apiGroups: [argoproj.io]
    resources: [applications]
    verbs: [get{{ if .Values.gitops.argocd.allowPatch }}, list, watch, patch{{ end }}]
  - apiGroups: [helm.toolkit.fluxcd.io, kustomize.toolkit.fluxcd.io]
    resources: [helmreleases, kustomizations]
    verbs: [get{{ if .Values.gitops.flux.allowPatch }}, list, watch, patch{{ end }}]
  {{- if .Values.gitops.flux.allowPatch }}
  - apiGroups: [fluxcd.controlplane.io]
    resources: [resourcesets]
    verbs: [get, patch]
  {{- end }}
  # A Kustomization's status is the only record that a freeze refused Flux's dry-run.
  - apiGroups: [kustomize.toolkit.fluxcd.io]
    resources: [kustomizations]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
{{ include "telark.metadata" (list . "telark-controllers") }}
rules:
  - apiGroups: [telark.io]
    resources: [protectionplans, telarkconfigs]
    verbs: [get, list, watch]
  - apiGroups: [telark.io]
    resources: [applications]
    verbs: [get, list, watch, create, update, delete]
  - apiGroups: [telark.io]
    resources: [applications/status, protectionplans/status, telarkconfigs/status]
    verbs: [update]
  - apiGroups: [telark.io]
    resources: [accessroles, groups, users]
    verbs: [get, list, watch, update]
  - apiGroups: [telark.io]
    resources: [passkeys, sessions]
    verbs: [get, list, watch, delete]
  # The ledger, the journal and the reports, and the snapshots and keys.
  - apiGroups: [""]
    resources: [configmaps, secrets]
    verbs: [create, update, delete]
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
