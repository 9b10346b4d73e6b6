# Put this beside your cluster's other Kustomizations.
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: telark, namespace: flux-system}
spec:
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ./gitops/flux/install
  # Under multi-tenancy, Flux would otherwise apply this as an account with no rights.
  serviceAccountName: kustomize-controller
  interval: 10m
  retryInterval: 30s
  prune: true
  wait: true
---
# Keep plans in a Kustomization of their own. If they shared one with workloads, a refused workload would
# block the edit that ends the freeze. An outage of Telark would also block the workloads.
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
  # Flux treats a plan that waits for approval or for its window as ready. A failed plan is not ready.
  wait: true
  timeout: 2m
