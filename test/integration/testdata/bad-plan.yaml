apiVersion: telark.io/v1beta1
kind: ProtectionPlan
metadata: {name: bad-plan}
spec:
  enviromentRef: Production
  tagRefs: [Secruity]
  priority: 101
  scope: {type: namespaces, namespaces: [kube-system, telark]}
  policies:
    - templateID: block-updates
    - {templateID: block-image-tags, params: {tag: [latest]}}
  timeMode: time_range
  timeRange: {startAt: "2026-12-24T18:00", endAt: "2027-01-04T08:00Z"}
