apiVersion: v1
kind: Namespace
metadata:
  name: telark
  labels:
    pod-security.kubernetes.io/enforce: restricted
    # Flux must never prune this namespace. It contains every plan and all history.
    kustomize.toolkit.fluxcd.io/prune: disabled
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: telark-crds, namespace: telark}
spec:
  interval: 1h
  chart:
    spec:
      chart: ./charts/telark-crds
      sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: telark, namespace: telark}
spec:
  dependsOn: [{name: telark-crds}]
  interval: 1h
  chart:
    spec:
      chart: ./charts/telark
      sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}
  values:
    image:
      registry: registry.example.com/telark
    gitops:
      flux: {allowPatch: true}
