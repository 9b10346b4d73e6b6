# A Go template for a random release of every kind that an application can have. Jobs are never restored, so it has
# always the same one. It varies only what each tool can deploy over any other release, with no rollback in between.
{{define "metadata"}}
  labels: {app: APP, {{maybe "tier: t%d,"}} {{maybe "team: t%d,"}}}
  annotations: {note: n{{digit}}, {{maybe "example.com/owner: o%d,"}}}
{{- end}}
{{define "pod"}}{
  serviceAccountName: web, {{maybe "nodeSelector: {zone: z%d},"}} {{maybe "terminationGracePeriodSeconds: 1%d,"}}
  {{maybe "tolerations: [{key: k%d, operator: Exists}],"}}
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}, {{maybe "{name: scratch%d, emptyDir: {}},"}}],
  containers: [
    {name: server, image: "web:v{{digit}}", {{maybe "args: [--level=%d],"}} {{maybe "resources: {limits: {cpu: 0.%d}},"}}
     ports: [{containerPort: 8080}, {{maybe "{containerPort: 900%d},"}}], {{maybe "readinessProbe: {httpGet: {port: 808%d}},"}}
     env: [{name: PLAIN, {{pick "value: a" "value: b" "valueFrom: {secretKeyRef: {name: password, key: password}}"}}}, {{maybe "{name: ADDED_%d, value: x},"}}],
     envFrom: [{configMapRef: {name: settings}}]},
    {{maybe `{name: sidecar%d, image: "sidecar:v1"},`}}]
{{- end}}
{{define "template"}}
  selector: {matchLabels: {app: APP, part: {{.}}}}
  template: {metadata: {labels: {app: APP, part: {{.}}}, {{maybe "annotations: {checksum: c%d}"}}}, spec: {{template "pod"}}}}
{{- end}}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: web{{template "metadata"}}
{{maybe "imagePullSecrets: [{name: registry%d}]"}}
automountServiceAccountToken: {{pick "true" "false"}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: web{{template "metadata"}}
rules: [{apiGroups: [""], resources: [{{pick "pods" "services"}}], verbs: [get]}, {{maybe `{apiGroups: [""], resources: [configmaps], resourceNames: [c%d], verbs: [get]}`}}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: web{{template "metadata"}}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: web}
subjects: [{kind: ServiceAccount, name: web}, {{maybe "{kind: User, name: user%d}"}}]
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings{{template "metadata"}}
data: {colour: {{pick "blue" "red"}}, {{maybe `key%d: "é\n",`}}}
{{maybe "binaryData: {blob%d: AAEC}"}}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: optional{{digit}}{{template "metadata"}}
---
apiVersion: v1
kind: Secret
metadata:
  name: password{{template "metadata"}}
data: {password: {{pick "b25l" "dHdv"}}, {{maybe "extra%d: eA==,"}}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data{{template "metadata"}}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: v1
kind: Service
metadata:
  name: web{{template "metadata"}}
spec:
  {{pick "" "type: NodePort"}}
  {{pick "" "publishNotReadyAddresses: true"}}
  selector: {app: APP, {{pick "" "part: web"}}}
  ports: [{name: main, port: 80, targetPort: 808{{digit}}}, {{maybe "{name: extra%[1]d, port: 9%[1]d},"}}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: web{{template "metadata"}}
spec: {podSelector: {matchLabels: {app: APP}}, {{maybe "ingress: [{ports: [{port: 808%d}]}]"}}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web{{template "metadata"}}
spec:{{template "template" "web"}}
  {{pick "" "replicas: 2"}}
  strategy: {{pick "{type: Recreate}" "{type: RollingUpdate, rollingUpdate: {maxSurge: 2, maxUnavailable: 1}}"}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: store{{template "metadata"}}
spec:{{template "template" "store"}}
  serviceName: web
  {{maybe "revisionHistoryLimit: %d"}}
  volumeClaimTemplates: [{metadata: {name: state}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: agent{{template "metadata"}}
spec:{{template "template" "agent"}}
  {{maybe "minReadySeconds: %d"}}
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: report{{template "metadata"}}
spec:
  suspend: true
  schedule: "{{digit}} 0 1 1 *"
  {{pick "" "concurrencyPolicy: Forbid"}}
  jobTemplate: {spec: {template: {spec: {{template "pod"}}, restartPolicy: Never}}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: migrate, labels: {app: APP}}
spec: {template: {spec: {restartPolicy: Never, containers: [{name: migrate, image: "migrate:v1"}]}}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: web{{template "metadata"}}
spec: {defaultBackend: {service: {name: web, port: {{pick "{number: 80}" "{name: main}"}}}}, {{maybe "rules: [{host: h%d.example.com}],"}} {{maybe "ingressClassName: c%d"}}}
{{range list "HTTPRoute" "GRPCRoute" "TLSRoute" "TCPRoute" "UDPRoute"}}
---
apiVersion: gateway.networking.k8s.io/v1
kind: {{.}}
metadata:
  name: web{{template "metadata"}}
spec: {rules: [{backendRefs: [{name: web, port: 80, weight: {{digit}}}]}], {{maybe "parentRefs: [{name: gateway%d}]"}}}
{{end}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: web{{template "metadata"}}
spec: {selector: {matchLabels: {app: APP, part: web}}, {{pick "minAvailable: 1" "maxUnavailable: 1" "maxUnavailable: 50%"}}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: store{{template "metadata"}}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: StatefulSet, name: store}
  maxReplicas: {{digit}}
  {{maybe "metrics: [{type: Resource, resource: {name: memory, target: {type: Utilization, averageUtilization: 5%d}}}]"}}
---
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata:
  name: web{{template "metadata"}}
spec: {targetRef: {kind: Deployment, name: web}, {{maybe "updatePolicy: {minReplicas: %d}"}}}
