# Generated from the chart by hack/olm. Do not edit.
apiVersion: scheduling.k8s.io/v1
description: While Telark is down no window opens, and no namespace can be deleted.
kind: PriorityClass
metadata:
  labels:
    app.kubernetes.io/instance: telark
    app.kubernetes.io/name: telark
    app.kubernetes.io/version: 0.2.0
  name: telark
value: 1000000000
