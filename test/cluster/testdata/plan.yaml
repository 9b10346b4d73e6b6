apiVersion: telark.io/v1beta1
kind: ProtectionPlan
metadata: {name: NAME, namespace: telark}
spec:
  environmentRef: Production
  scope: {type: namespaces, namespaces: [shop]}
  policies: [{templateID: block-create}, {templateID: block-update}, {templateID: block-delete}]
  mode: enforce
  timeMode: permanent
