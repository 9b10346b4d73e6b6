apiVersion: telark.io/v1beta1
kind: ProtectionPlan
metadata:
  name: quiet-nights
  namespace: telark
  labels: {kustomize.toolkit.fluxcd.io/name: freezes, kustomize.toolkit.fluxcd.io/namespace: flux-system}
  annotations: {telark.io/authors: carol}
spec:
  name: Quiet nights
  description: No configuration changes while the nightly loads run. Credentials may still be rotated.
  environmentRef: Production
  scope: {type: namespaces, namespaces: [data-prod], exclusions: {kinds: [Secret]}}
  policies: [{templateID: block-config-secret-resource-changes}]
  mode: enforce
  timeMode: recurring
  recurrence:
    timeZone: Europe/Berlin
    windows: [{cron: 0 1 * * MON-FRI, end: "05:00"}]
