{{ include "telark.service" (list . "telark-observer" "controllers" "observer" .Values.controllers.observerPort) }}
---
# The controllers set the CA bundle and the path.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
{{ include "telark.clusterMetadata" (list . "telark-observer") }}
webhooks:
  - name: observer.telark.io
    admissionReviewVersions: [v1]
    clientConfig:
      service: {name: telark-observer, namespace: {{ .Release.Namespace }}, port: {{ .Values.controllers.observerPort }}}
    failurePolicy: Ignore
    timeoutSeconds: 2
    sideEffects: NoneOnDryRun
    # A record counts only if it describes the object as it was finally stored.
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
      {{- range include "telark.inventoryRules" "[]" | fromYamlArray }}
      {{- $group := first .apiGroups }}
      - apiGroups: [{{ quote $group }}]
        apiVersions: [{{ eq $group "autoscaling" | ternary "v2" "v1" }}]
        resources: {{ concat .resources (eq $group "apps" | ternary (list "deployments/scale" "statefulsets/scale") list) | toJson }}
        operations: [CREATE, UPDATE, DELETE]
        scope: Namespaced
      {{- end }}
