app:
  crdGuard:
    extraAllowedUsers: [backup]
gitops:
  flux: {allowPatch: true}
  argocd: {allowPatch: true}
