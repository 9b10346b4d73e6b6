# Each «a|b» is a choice, and every choice may follow every other. Many say the same in other words.
# REPLICAS is 0 in what is stored, so that nothing here runs a pod.
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: NAME
  labels: {«app: APP|app.kubernetes.io/name: APP|tier: web»}
  «|creationTimestamp: null|annotations: {note: a}|annotations: {telark.io/last-modified-by: nobody}»
spec:
  replicas: «0|REPLICAS»
  «|revisionHistoryLimit: 10|revisionHistoryLimit: 3|strategy: {}|strategy: {type: RollingUpdate}|strategy: {rollingUpdate: {maxSurge: 25%}}»
  selector: {matchLabels: {run: NAME}}
  template:
    metadata: {labels: {run: NAME}}
    spec:
      «|nodeSelector: null|nodeSelector: {}|tolerations: []|securityContext: {}|serviceAccountName: default|tolerations: [{key: a, operator: Exists}]»
      «|initContainers: [{name: init, image: "busybox:1"}]|initContainers: [{name: init, image: busybox}]»
      containers:
        - name: server
          image: «web:v1|web:v2|web:latest|registry.example.com:5000/web|registry.example.com/web:v1»
          «|imagePullPolicy: IfNotPresent|imagePullPolicy: Always|imagePullPolicy: null»
          resources: {requests: {cpu: «0.5|500m|"0.5"|1», memory: «1Gi|1024Mi»}}
          ports: [{containerPort: 80«|, protocol: TCP»}]
          «|readinessProbe: {httpGet: {port: 80}}|readinessProbe: {httpGet: {port: 80, path: /}, periodSeconds: 10}»
          env:
            - {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name«|, apiVersion: v1»}}}
            «|- {name: A, value: ""}|- {name: A}|- {name: A, value: "1"}|- {name: B, valueFrom: {secretKeyRef: {name: s, key: k}}}»
          «|envFrom: [{configMapRef: {name: PEER-configmap}}]»
          «|volumeMounts: [{name: token, mountPath: /token}]|volumeMounts: [{name: token, mountPath: /token, readOnly: false}]»
      volumes:
        - {name: token, projected: {sources: [{serviceAccountToken: {path: t«|, expirationSeconds: 3600|, expirationSeconds: 7200»}}]}}
        «|- {name: scratch}|- {name: scratch, emptyDir: {}}|- {name: scratch, configMap: {name: c}}|- {name: scratch, configMap: {name: c, defaultMode: 0644}}»
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: NAME, labels: {«app: APP|tier: db»}}
spec:
  replicas: «0|REPLICAS»
  «|updateStrategy: {}|updateStrategy: {rollingUpdate: {partition: 1}}|persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}|persistentVolumeClaimRetentionPolicy: {whenScaled: Retain}»
  selector: {matchLabels: {run: NAME}}
  template:
    metadata: {labels: {run: NAME}}
    spec:
      containers: [{name: db, image: "«db:v1|db:v2|db»"}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: «1Gi|1024Mi»}}«|, volumeMode: Filesystem»}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: NAME}
spec:
  schedule: "«0 0 1 1 *|0 0 2 1 *»"
  suspend: true
  «|concurrencyPolicy: Allow|concurrencyPolicy: Forbid»
  jobTemplate:
    spec:
      template:
        metadata: {labels: {«app: APP|tier: batch»}}
        spec:
          restartPolicy: Never
          containers: [{name: job, image: "«job:v1|job:v2|registry.example.com/job»"}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: NAME}
spec:
  suspend: true
  «|backoffLimit: 6|ttlSecondsAfterFinished: 60»
  template:
    spec: {restartPolicy: Never, containers: [{name: job, image: "job:v1"}]}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: NAME
  «|labels: {}|labels: {app: APP}|annotations: null|finalizers: [example.com/keep]»
data: {a: "«1|2»"«|, b: ""|, b: x»}
---
apiVersion: v1
kind: Secret
metadata: {name: NAME«|, labels: {app: APP}»}
«|type: Opaque»
«stringData: {k: one}|data: {k: b25l}|stringData: {k: two}|stringData: {k: one, l: two}»
---
apiVersion: v1
kind: Service
metadata: {name: NAME«|, labels: {app: APP}»}
spec:
  type: NodePort
  «|clusterIP: ""|sessionAffinity: None|externalTrafficPolicy: Local»
  selector: {run: «PEER-deployment|other»}
  ports:
    - {name: http, port: 80«|, targetPort: 80|, targetPort: 8080|, nodePort: null|, protocol: TCP»}
    «|- {name: https, port: 443}»
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: NAME«|, labels: {app: APP}|, annotations: {note: a}»}
spec: {storageClassName: "", accessModes: [ReadWriteOnce], resources: {requests: {storage: «1Gi|1024Mi»}}}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: NAME}
spec:
  podSelector: {«|matchLabels: {}|matchLabels: {run: PEER-deployment}»}
  «|policyTypes: [Ingress]|policyTypes: [Ingress, Egress]»
  ingress: [{ports: [{port: 80«|, protocol: TCP|, protocol: UDP»}«|, {port: 443}»]}]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: NAME}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: «PEER-deployment|other»}
  maxReplicas: «3|4»
  «|minReplicas: 1|minReplicas: 2»
  «|metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 80}}}]»
  «|behavior: {scaleDown: {stabilizationWindowSeconds: 60}}|behavior: {scaleDown: {stabilizationWindowSeconds: 60, selectPolicy: Max}}»
---
apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata: {name: NAME«|, labels: {tier: web}»}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: StatefulSet, name: PEER-statefulset}
  maxReplicas: «3|4»
  «|targetCPUUtilizationPercentage: 80|targetCPUUtilizationPercentage: 50»
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: NAME}
roleRef: {kind: Role, name: none«|, apiGroup: rbac.authorization.k8s.io»}
subjects: [{kind: User, name: «a|b»«|, apiGroup: rbac.authorization.k8s.io»}]
---
apiVersion: differential.example.com/v1
kind: Gadget
metadata:
  name: NAME
  «|labels: {}|labels: {app: APP}|ownerReferences: []»
spec:
  «|size: 1|size: 2|size: null»
  parts: [{name: a«|, weight: 5|, weight: 6|, weight: null»}«|, {name: b}»]
