# Put this beside your cluster's other Kustomizations.
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: telark, namespace: flux-system}
spec:
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ./gitops/flux/install
  interval: 10m
  retryInterval: 30s
  prune: true
  wait: true
---
# Plans have a Kustomization of their own. Beside workloads, a freeze would block the edit that ends
# it, and an outage of Telark would block the workloads.
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: telark-plans, namespace: flux-system}
spec:
  dependsOn: [{name: telark}]
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ./gitops/flux/plans
  serviceAccountName: telark-plans
  interval: 10m
  retryInterval: 30s
  prune: true
  # A plan that waits for approval or for its window is ready; one that has failed is not.
  wait: true
  timeout: 2m
