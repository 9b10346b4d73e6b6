applications:
  ownerKinds: [databasen.operators.example.com, services.operators.example.com]
app:
  crdGuard:
    extraAllowedUsers: [backup]
capabilities: {enabled: true}
# Last, and as a block, so that a test can add to it.
gitops:
  argocd: {allowPatch: true}
  flux:
    allowPatch: true
