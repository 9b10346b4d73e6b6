# Generated from the chart by hack/olm. Do not edit.
apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/instance: telark
    app.kubernetes.io/name: telark
    app.kubernetes.io/version: 0.2.0
  name: telark-apiserver
spec:
  ports:
  - name: https
    port: 8443
    targetPort: https
  selector:
    app.kubernetes.io/component: apiserver
    app.kubernetes.io/name: telark
