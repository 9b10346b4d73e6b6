# Generated from the chart by hack/olm. Do not edit.
apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/instance: telark
    app.kubernetes.io/name: telark
    app.kubernetes.io/version: 0.2.0
  name: telark-observer
spec:
  ports:
  - name: observer
    port: 9443
    targetPort: observer
  selector:
    app.kubernetes.io/component: controllers
    app.kubernetes.io/name: telark
