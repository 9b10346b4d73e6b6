# An install of upstream Telark, written from its CRD reference. NS is the frozen namespace, and SHOP the application in it.
apiVersion: apps/v1
kind: Deployment
metadata: {name: telark-discovery-service}
spec:
  selector: {matchLabels: {app.kubernetes.io/part-of: upstream}}
  template:
    metadata: {labels: {app.kubernetes.io/part-of: upstream}}
    spec:
      securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
      containers:
        - {name: main, image: "discovery:0.1", securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}
---
apiVersion: telark.io/v1alpha1
kind: ProtectionPlan
metadata: {name: pp-00001}
spec:
  name: Year end
  severity: high
  priority: 10
  scope: {type: namespaces, namespaces: [NS], exclusions: {kinds: [Secret]}}
  policies: [{templateID: block-create}, {templateID: block-image-tags, params: {tags: [latest]}}]
  mode: enforce
  timeMode: time_range
  timeRange: {startAt: "2026-01-01T00:00:00Z", endAt: "2099-01-01T00:00:00Z"}
  approvalMode: required
  environmentRef: cat-00002-0001-0001
  participantRefs: [u-00001]
  createdAt: "2025-12-01T09:00:00Z"
  createdBy: u-00001
  lastUpdatedAt: "2025-12-01T09:00:00Z"
  lastUpdatedBy: u-00001
status:
  phase: active
  observedGeneration: 1
  conditions:
    - {type: Ready, status: "True", reason: Active, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
    - {type: PoliciesHealthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
  renderedPolicies: [telark-pp-00001-bc-0a1b2c3d]
  health: healthy
  healthDetail: [{policyName: telark-pp-00001-bc-0a1b2c3d, namespace: NS, present: true, ready: true, failureAction: Enforce}]
  startedAt: "2026-01-01T00:00:00Z"
  startedBy: u-00002
  approval:
    state: approved
    requestedBy: u-00001
    requestedAt: "2025-12-01T09:00:00Z"
    decidedBy: u-00002
    decidedAt: "2025-12-02T09:00:00Z"
    history:
      - {event: requested, by: u-00001, at: "2025-12-01T09:00:00Z"}
      - {event: approved, by: u-00002, at: "2025-12-02T09:00:00Z"}
---
# It needed no approval upstream, but its namespace requires one here.
apiVersion: telark.io/v1alpha1
kind: ProtectionPlan
metadata: {name: pp-00002}
spec:
  name: Ledger
  scope: {type: namespaces, namespaces: [NS-guarded]}
  policies: [{templateID: block-create}]
  mode: enforce
  timeMode: permanent
  createdBy: u-00001
status: {phase: active, renderedPolicies: [telark-pp-00002-bc-4e5f6a7b]}
---
apiVersion: telark.io/v1alpha1
kind: ProtectionPlan
metadata: {name: pp-00003}
spec:
  name: No deletions in the shop
  scope: {type: applications, applicationRefs: [SHOP]}
  policies: [{templateID: block-delete}]
  mode: audit
  timeMode: permanent
  createdBy: u-00001
status: {phase: active}
---
apiVersion: telark.io/v1alpha1
kind: Application
metadata: {name: SHOP}
spec: {name: SHOP, displayName: The shop}
status:
  namespaces: {total: 1, items: [{name: NS, resourceCount: 1}]}
  resources: [{namespace: NS, kind: Deployment, name: web}]
  resourceCount: 1
  health: {status: healthy, readyReplicas: 2, totalReplicas: 2}
  images: ["web:v1"]
  history:
    generation: 2
    changeLog:
      - {generation: 1, detectedAt: "2025-11-01T09:00:00Z", changeClass: initial, severity: low}
      - generation: 2
        detectedAt: "2025-11-02T09:00:00Z"
        changeClass: deployment
        severity: medium
        changedBy: erin
        changes: [{field: image, changeType: updated, oldValue: "web:v0", newValue: "web:v1"}]
  snapshots: [{id: snap-1, generation: 1, takenAt: "2025-11-01T09:00:00Z", namespace: NS, path: /snapshots/apps/shop/1.json}]
  rollbacks: [{id: rb-1, targetSnapshotId: snap-1, targetGeneration: 1, triggeredBy: u-00001, triggeredAt: "2025-11-03T09:00:00Z", status: pending}]
---
apiVersion: telark.io/v1alpha1
kind: AccessRole
metadata: {name: r-00001, finalizers: [telark.io/role-cleanup]}
spec:
  name: Release manager
  type: custom
  status: Active
  protection: {preventModification: true}
  scopesAndPermissions:
    - scope: protection-plans
      level: Owner
      rules: [protection-plans.editprotectionplan.deny, protection-plans.approveprotectionplan.deny]
    - {scope: insights, level: Contributor, rules: [insights.exportinsights.deny]}
---
apiVersion: telark.io/v1alpha1
kind: User
metadata: {name: u-00001, finalizers: [telark.io/user-cleanup]}
spec:
  username: first-author
  email: first-author@example.com
  roleRefs: [r-00001]
  identities: [{provider: google, issuer: "https://accounts.google.com", subject: "1001"}]
  status: {phase: active}
