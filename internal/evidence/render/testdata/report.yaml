metadata: {name: holiday}
window: {id: 20261224T170000Z, startAt: "2026-12-24T17:00:00Z", endAt: "2026-12-28T07:00:00Z"}
generatedAt: "2026-12-28T09:12:00Z"
specs:
  - digest: v1:5d41f0c27be9a3186c0de4b7a95f2c83e1d6074ab9c35f28e07d1a64b3c9f852
    approvedBy: bob
    approvedAt: "2026-12-21T09:30:00Z"
    spec:
      name: Holiday freeze
      description: Nothing changes in the shop while the team is away.
      environmentRef: Production
      scope: {type: namespaces, namespaces: [shop, payments]}
      policies: [{templateID: block-create}, {templateID: block-update}, {templateID: block-delete}]
      mode: enforce
      timeMode: time_range
      timeRange: {startAt: "2026-12-24T18:00+01:00", endAt: "2026-12-28T08:00+01:00"}
enforced:
  - {from: "2026-12-24T16:59:59Z", until: "2026-12-27T11:04:10Z"}
  - {from: "2026-12-27T11:04:12Z", until: "2026-12-28T07:00:01Z"}
tampering:
  - {policyName: telark-holiday-bu-7c1e04a9, finding: the binding was deleted, repairedAt: "2026-12-27T11:04:10Z"}
exceptions:
  - {id: ex-k7m2x9qp, user: dana, reason: payments are down, grantedBy: bob, grantedAt: "2026-12-26T02:10:00Z",
     expiresAt: "2026-12-26T06:10:00Z", appliedAt: "2026-12-26T02:10:01Z", endedAt: "2026-12-26T06:10:01Z"}
violations:
  - {user: flux, operation: APPLY, object: {namespace: shop, kind: Deployment, name: frontend}, rule: block-update,
     outcome: refused, count: 412, firstAt: "2026-12-24T21:15:00Z", lastAt: "2026-12-25T11:00:00Z"}
  - {user: dana, operation: UPDATE, object: {namespace: payments, kind: Deployment, name: gateway}, rule: block-update,
     outcome: excepted, exception: ex-k7m2x9qp, count: 1, firstAt: "2026-12-26T03:21:00Z", lastAt: "2026-12-26T03:21:00Z"}
  - {user: erin, operation: DELETE, object: {namespace: shop, kind: ConfigMap, name: banner}, rule: block-delete,
     outcome: refused, count: 2, firstAt: "2026-12-27T10:58:00Z", lastAt: "2026-12-27T11:01:00Z"}
changes:
  - {application: gateway, generation: 18, at: "2026-12-26T03:21:02Z", changeClass: deployment, severity: high,
     changedBy: dana, summary: "The image went from gateway:4.2.0 to gateway:4.2.1."}
