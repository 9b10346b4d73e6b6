{{- define "telark.observerCall" }}
    admissionReviewVersions: [v1]
    clientConfig:
      service: {name: telark-observer, namespace: {{ .Release.Namespace }}, port: {{ .Values.controllers.observerPort }}}
    failurePolicy: Ignore
    timeoutSeconds: 2
    sideEffects: NoneOnDryRun
{{- end }}
{{- $unwanted := list "/events" "events.k8s.io/events" "/bindings" "coordination.k8s.io/leases" -}}
{{ include "telark.service" (list . "telark-observer" "controllers" "observer" .Values.controllers.observerPort) }}
---
# The controllers set the CA bundle and the path.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
{{ include "telark.clusterMetadata" (list . "telark-observer") }}
webhooks:
  - name: observer.telark.io
    {{- include "telark.observerCall" . }}
    # Run again if a later webhook changes the object. The observer's record must match the object that is stored.
    reinvocationPolicy: IfNeeded
    namespaceSelector:
      matchExpressions:
        - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system, {{ .Release.Namespace }}]}
    matchConditions:
      - name: not-bookkeeping
        expression: >-
          !(request.userInfo.username in [
          "system:serviceaccount:kube-system:cronjob-controller",
          "system:serviceaccount:kube-system:deployment-controller",
          "system:serviceaccount:kube-system:root-ca-cert-publisher"])
      - name: not-a-helm-release
        expression: request.resource.resource != "secrets" || !request.?name.orValue("").startsWith("sh.helm.release.v1.")
    rules:
      {{- range include "telark.applicationRules" (list . "[]") | fromYamlArray }}
      {{- $group := first .apiGroups }}
      {{- range .resources }}{{ $unwanted = append $unwanted (print $group "/" .) }}{{ end }}
      - apiGroups: [{{ quote $group }}]
        apiVersions: [{{ eq $group "autoscaling" | ternary "v2" "*" | quote }}]
        resources: {{ concat .resources (eq $group "apps" | ternary (list "deployments/scale" "statefulsets/scale") list) | toJson }}
        operations: [CREATE, UPDATE, DELETE]
        scope: Namespaced
      {{- end }}
  # This webhook gets the other writes that a plan can refuse.
  # The controllers set its namespace selector to the frozen namespaces.
  - name: violations.telark.io
    {{- include "telark.observerCall" . }}
    matchConditions:
      - name: not-seen-above-or-never-refused
        expression: {{ printf `request.resource.group != "authorization.k8s.io" && !(request.resource.group + "/" + request.resource.resource in %s && (request.resource.group == "apps" || request.?subResource.orValue("") == ""))` (toJson $unwanted) | quote }}
      - name: not-a-dry-run
        expression: "!request.?dryRun.orValue(false)"
      - name: not-a-busy-part-of-kubernetes
        expression: >-
          !("system:nodes" in request.userInfo.?groups.orValue([])) && !request.userInfo.username.matches(
          "^system:serviceaccount:kube-system:(daemon-set|deployment|endpoint|endpointslice|job|namespace|replicaset|statefulset)-controller$")
    rules:
      - {apiGroups: ["*"], apiVersions: ["*"], resources: ["*", "*/scale", pods/resize, pods/ephemeralcontainers], operations: [CREATE, UPDATE, DELETE], scope: Namespaced}
      - {apiGroups: [""], apiVersions: [v1], resources: [namespaces], operations: [DELETE], scope: Cluster}
