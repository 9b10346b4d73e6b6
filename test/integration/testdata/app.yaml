# The application APP. Only its pods have the label; all else joins by reference.
# The workload is last, so that however slowly this is applied it makes one generation.
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {colour: blue}
---
apiVersion: v1
kind: Secret
metadata: {name: password}
stringData: {password: first-password}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: web}
spec:
  rules:
    - host: shop.example.com
      http:
        paths:
          - {path: /cart, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  type: NodePort
  selector: {app: APP}
  ports: [{port: 80, targetPort: 8080}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 2
  selector: {matchLabels: {app: APP}}
  template:
    metadata: {labels: {app: APP}}
    spec:
      containers:
        - name: server
          image: web:v1
          ports: [{containerPort: 8080}]
          resources: {requests: {cpu: 100m}, limits: {memory: 64Mi}}
          env:
            - {name: PLAIN, value: "1"}
            - {name: PASSWORD, valueFrom: {secretKeyRef: {name: password, key: password}}}
          envFrom: [{configMapRef: {name: settings}}]
