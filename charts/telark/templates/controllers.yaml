{{ include "telark.deployment" (list . "controllers") }}
            - --enable-leader-election
            # No decision takes effect without a leader, so a dead one is replaced sooner than is usual.
            - --leader-election-lease-duration=15s
            - --leader-election-renew-deadline=10s
            - --leader-election-retry-period=2s
            - --observer-addr=:{{ .Values.controllers.observerPort }}
            - --engine={{ .Values.enforcement.engine }}
            - --kyverno-namespace={{ .Values.enforcement.kyvernoNamespace }}
            - --application-retention={{ .Values.applications.retention }}
            - --journal-retention={{ .Values.journal.retention }}
            - --journal-budget={{ .Values.journal.budget }}
            {{- range .Values.notifications.routes }}
            - {{ printf "--notify=%s" (toJson .) | quote }}
            {{- end }}
            {{- with .Values.gitops.flux.eventsAddress }}
            - {{ printf "--events-addr=%s" . | quote }}
            {{- end }}
            {{- with .Values.gitops.flux.defaultServiceAccount }}
            - {{ printf "--flux-default-service-account=%s" . | quote }}
            {{- end }}
            {{- with .Values.insights.ollamaAddress }}
            - {{ printf "--ollama-addr=%s" . | quote }}
            {{- end }}
            - --snapshot-budget={{ .Values.snapshots.budget }}
            - --argocd-namespace={{ .Values.gitops.argocd.namespace }}
            {{- range $tool := list "argocd" "flux" }}
            {{- if (get $.Values.gitops $tool).allowPatch }}
            - --{{ $tool }}-allow-patch
            {{- end }}
            {{- range (get $.Values.gitops $tool).users }}
            - {{ printf "--%s-user=%s" $tool . | quote }}
            {{- end }}
            {{- end }}
            {{- range $operator := .Values.exemptions.operators }}
            {{- range ($operator | default dict).users }}
            - {{ printf "--exempt-operator=%s=%s" . (join "," $operator.resources) | quote }}
            {{- end }}
            {{- range ($operator | default dict).serviceAccounts }}
            - {{ printf "--exempt-operator=system:serviceaccount:%s=%s" (replace "/" ":" .) (join "," $operator.resources) | quote }}
            {{- end }}
            {{- end }}
            {{- if .Values.capabilities.enabled }}
            - --exempt-operator=system:serviceaccount:{{ .Release.Namespace }}:telark-capabilities=configmaps,services,deployments.apps,horizontalpodautoscalers.autoscaling,ingresses.networking.k8s.io,servicemonitors.monitoring.coreos.com
            {{- end }}
          ports:
            - {name: metrics, containerPort: 8080}
            - {name: observer, containerPort: {{ .Values.controllers.observerPort }}}
            - {name: health, containerPort: 9440}
          readinessProbe:
            httpGet: {path: /readyz, port: health}
          livenessProbe:
            httpGet: {path: /healthz, port: health}
            initialDelaySeconds: 30
---
# It grants nothing. It owns the plans' admission policies, so that uninstalling removes them even
# when the controllers are dead.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "telark.clusterMetadata" (list . "telark-policy-owner") }}
