# One of each thing that a template looks at. Every workload is part of the application APP.
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, labels: {app: APP}}
spec:
  replicas: 1
  selector: {matchLabels: {role: web}}
  template:
    metadata: {labels: {role: web}}
    spec:
      initContainers:
        - {name: init, image: "init:v1"}
      containers:
        - name: server
          image: web:v1
          env:
            - {name: PLAIN, value: "1"}
          volumeMounts:
            - {name: settings, mountPath: /etc/web}
        - {name: legacy, image: "legacy/sidecar:latest"}
      volumes:
        - {name: settings, configMap: {name: settings}}
        - {name: data, persistentVolumeClaim: {claimName: data}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db, labels: {app: APP}}
spec:
  replicas: 0
  selector: {matchLabels: {role: db}}
  template:
    metadata: {labels: {role: db}}
    spec:
      containers:
        - {name: server, image: "db:v1", envFrom: [{secretRef: {name: password}}]}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent, labels: {app: APP}}
spec:
  selector: {matchLabels: {role: agent}}
  template:
    metadata: {labels: {role: agent}}
    spec:
      containers:
        - {name: server, image: "agent:v1"}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: report, labels: {app: APP}}
spec:
  schedule: "0 0 1 1 *"
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never
          containers:
            - {name: server, image: "report:v1"}
---
apiVersion: batch/v1
kind: Job
metadata: {name: migrate, labels: {app: APP}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - {name: server, image: "migrate:v1"}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: db}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: StatefulSet, name: db}
  maxReplicas: 3
---
apiVersion: v1
kind: Pod
metadata: {name: bare, labels: {app: APP}}
spec:
  containers:
    - {name: server, image: "bare:v1", resources: {requests: {cpu: 10m}}}
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  selector: {role: web}
  ports: [{port: 80}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings, finalizers: [example.com/hold]}
data: {colour: blue}
---
apiVersion: v1
kind: Secret
metadata: {name: password}
data: {password: b25l}
---
apiVersion: v1
kind: Secret
metadata: {name: sh.helm.release.v1.web.v1, labels: {app: APP}}
type: helm.sh/release.v1
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 1Gi}}
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {name: leader, labels: {app: APP}}
---
apiVersion: example.com/v1
kind: Deployment
metadata: {name: odd, labels: {app: APP}}
spec: not an object
---
apiVersion: example.com/v1
kind: Deployment
metadata: {name: empty, labels: {app: APP}}
