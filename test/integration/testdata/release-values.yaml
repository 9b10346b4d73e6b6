# The values with which the upgrade test installs the latest release. Its chart must accept them.
authorization: {mode: roles}
gitops:
  argocd: {allowPatch: true}
  flux: {allowPatch: true}
