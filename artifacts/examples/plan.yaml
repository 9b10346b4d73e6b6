# Once approved, this plan refuses every change in the namespace shop until someone cancels it.
# To freeze for a fixed period instead, set timeMode: time_range and add, for example:
#   timeRange: {startAt: "2026-12-24T18:00+01:00", endAt: "2027-01-04T08:00+01:00"}
apiVersion: telark.io/v1beta1
kind: ProtectionPlan
metadata:
  name: holiday
  namespace: telark
spec:
  description: No releases while the shop is at its busiest.
  environmentRef: Production
  scope:
    type: namespaces
    namespaces: [shop]
  policies:
    - templateID: block-all
  mode: enforce
  timeMode: permanent
