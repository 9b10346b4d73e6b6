{{- define "telark.observerCall" }}
    admissionReviewVersions: [v1]
    clientConfig:
      service: {name: telark-observer, namespace: {{ .Release.Namespace }}, port: {{ .Values.controllers.observerPort }}}
    failurePolicy: Ignore
    timeoutSeconds: 2
    sideEffects: NoneOnDryRun
{{- end }}

{{- define "telark.trackingCall" }}
    {{- include "telark.observerCall" . }}
    # Run again if a later webhook changes the object. The observer's record must match the object that is stored.
    reinvocationPolicy: IfNeeded
    namespaceSelector:
      matchExpressions:
        - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system, {{ .Release.Namespace }}]}
{{- end }}

{{- /* The kinds that make up applications. */}}
{{- define "telark.trackedRules" }}
      {{- range concat (include "telark.applicationRules" (list . "[]") | fromYamlArray) (include "telark.roleRules" "[]" | fromYamlArray) }}
      {{- $group := first .apiGroups }}
      - apiGroups: [{{ quote $group }}]
        apiVersions: [{{ eq $group "autoscaling" | ternary "v2" "*" | quote }}]
        resources: {{ concat .resources (eq $group "apps" | ternary (list "deployments/scale" "statefulsets/scale") list) | toJson }}
        operations: [CREATE, UPDATE, DELETE]
        scope: Namespaced
      {{- end }}
{{- end }}

{{- /* The writes that a plan can refuse. */}}
{{- define "telark.refusableRules" }}
      {{- with .Values.observer.apiGroups }}
      - {apiGroups: {{ toJson . }}, apiVersions: ["*"], resources: ["*", "*/scale"], operations: [CREATE, UPDATE, DELETE], scope: Namespaced}
      {{- end }}
      - {apiGroups: [""], apiVersions: [v1], resources: [pods/resize, pods/ephemeralcontainers, pods/binding], operations: [CREATE, UPDATE], scope: Namespaced}
      - {apiGroups: [""], apiVersions: [v1], resources: [pods/exec, pods/attach, pods/portforward], operations: [CONNECT], scope: Namespaced}
      # A custom resource's /status ignores metadata.
      - {apiGroups: ["", apps, autoscaling, batch, networking.k8s.io, policy], apiVersions: ["*"], resources: ["*/status"], operations: [UPDATE], scope: Namespaced}
      - {apiGroups: [""], apiVersions: [v1], resources: [namespaces, namespaces/status, namespaces/finalize], operations: [UPDATE, DELETE], scope: Cluster}
      - {apiGroups: ["", apiextensions.k8s.io], apiVersions: [v1], resources: [persistentvolumes, customresourcedefinitions], operations: [DELETE], scope: Cluster}
{{- end }}
{{- /* It leaves out dry-runs, records, updates of only a status, and the busy parts of Kubernetes. */}}
{{- define "telark.isRefusable" }}
          !request.?dryRun.orValue(false) &&
          request.resource.group != "authorization.k8s.io" &&
          !(request.resource.group + "/" + request.resource.resource in ["/events", "events.k8s.io/events", "coordination.k8s.io/leases", "telark.io/deployreviews", "telark.io/evidence"]) &&
          !(request.kind.kind == "Binding" && request.userInfo.username.startsWith("system:")) &&
          (request.?subResource.orValue("") != "status" || ["labels", "annotations", "finalizers", "ownerReferences"].exists(field,
          dyn(object).metadata[?field] != dyn(oldObject).metadata[?field])) &&
          !("system:nodes" in request.userInfo.?groups.orValue([])) && !request.userInfo.username.matches(
          "^system:serviceaccount:kube-system:(daemon-set|deployment|endpoint|endpointslice|job|namespace|replicaset|statefulset)-controller$")
{{- end }}

{{- $seenAbove := list }}
{{- $tracked := include "telark.trackedRules" . | fromYamlArray }}
{{- range $tracked }}
{{- $group := first .apiGroups }}
{{- range .resources }}{{ $seenAbove = append $seenAbove (print $group "/" .) }}{{ end }}
{{- end }}
{{ include "telark.service" (list . "telark-observer" "controllers" "observer" .Values.controllers.observerPort) }}
---
# The controllers set the CA bundle and the path.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
{{ include "telark.clusterMetadata" (list . "telark-observer") }}
  annotations:
    # Otherwise AKS takes over the namespace selectors, and Helm's next upgrade conflicts with it.
    admissions.enforcer/disabled: "true"
webhooks:
  # This webhook has no match condition, because kube-apiserver would convert both objects to evaluate one.
  - name: observer.telark.io
    {{- include "telark.trackingCall" . }}
    rules:
      {{- range $tracked }}
      {{- $rule := . }}
      {{- with without .resources "configmaps" "secrets" "jobs" }}
      - {{ set (deepCopy $rule) "resources" . | toJson }}
      {{- end }}
      {{- end }}
  # Most writes of these kinds are bookkeeping, and some are large.
  - name: filtered.observer.telark.io
    {{- include "telark.trackingCall" . }}
    matchConditions:
      - name: not-bookkeeping
        expression: >-
          !(request.userInfo.username in [
          "system:serviceaccount:kube-system:cronjob-controller",
          "system:serviceaccount:kube-system:root-ca-cert-publisher"])
      - name: not-a-helm-release
        expression: >-
          request.resource.resource == "jobs" || !request.?name.orValue("").startsWith("sh.helm.release.v1.")
    rules:
      - {apiGroups: [""], apiVersions: ["*"], resources: [configmaps, secrets], operations: [CREATE, UPDATE, DELETE], scope: Namespaced}
      - {apiGroups: [batch], apiVersions: ["*"], resources: [jobs], operations: [CREATE, UPDATE, DELETE], scope: Namespaced}
  # This webhook gets the other writes that a plan can refuse.
  # The controllers set its namespace selector to the frozen namespaces.
  - name: violations.telark.io
    {{- include "telark.observerCall" . }}
    matchConditions:
      # It is one condition, because kube-apiserver would evaluate the others even after one is false.
      - name: not-seen-above
        expression: >-
          (request.?namespace.orValue("") == "kube-system" ||
          !(request.resource.group + "/" + request.resource.resource in {{ toJson $seenAbove }}) ||
          !(request.?subResource.orValue("") in (request.resource.group == "apps" ? ["", "scale"] : [""]))) &&
          {{- include "telark.isRefusable" . }}
    rules:
      {{- include "telark.refusableRules" . }}
  # This webhook gets only the leader's heartbeat. If that does not arrive, the journal states a gap.
  - name: heartbeat.telark.io
    {{- include "telark.observerCall" . }}
    objectSelector:
      matchLabels: {telark.io/journal: heartbeat}
    rules:
      - {apiGroups: [coordination.k8s.io], apiVersions: [v1], resources: [leases], operations: [CREATE, UPDATE], scope: Namespaced}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
{{ include "telark.clusterMetadata" (list . "telark-observer") }}
  annotations:
    admissions.enforcer/disabled: "true"
webhooks:
  # This webhook runs after the admission policies, so it sees only what they have let through. It never denies.
  # The controllers set its namespace selector to the namespaces of the plans that have an exception.
  - name: exceptions.telark.io
    {{- include "telark.observerCall" . }}
    matchConditions:
      - name: can-be-refused
        expression: >-
          {{- include "telark.isRefusable" . }}
    rules:
      {{- include "telark.refusableRules" . }}
      {{- include "telark.trackedRules" . }}
