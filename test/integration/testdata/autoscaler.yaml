apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata: {name: steer}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 5
  maxReplicas: 9
