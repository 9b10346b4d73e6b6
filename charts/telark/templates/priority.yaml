{{- if not .Values.priorityClassName }}
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
{{ include "telark.clusterMetadata" (list . "telark") }}
value: 1000000000
description: While Telark is down no window opens, and no namespace can be deleted.
---
{{- end }}
# Without this FlowSchema, Telark's requests would queue with those of every other service account.
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
{{ include "telark.clusterMetadata" (list . "telark") }}
spec:
  priorityLevelConfiguration: {name: workload-high}
  matchingPrecedence: 1000
  distinguisherMethod: {type: ByUser}
  rules:
    - subjects:
        {{- range list "telark-apiserver" "telark-controllers" }}
        - {kind: ServiceAccount, serviceAccount: {name: {{ . }}, namespace: {{ $.Release.Namespace }}}}
        {{- end }}
      resourceRules:
        - {apiGroups: ["*"], resources: ["*"], verbs: ["*"], namespaces: ["*"], clusterScope: true}
