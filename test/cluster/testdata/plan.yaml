apiVersion: telark.io/v1beta1
kind: ProtectionPlan
metadata: {name: NAME, namespace: telark}
spec:
  environmentRef: Production
  scope: {type: namespaces, namespaces: [shop]}
  policies: [{templateID: block-all}]
  mode: enforce
  timeMode: permanent
