apiVersion: v1
kind: Namespace
metadata:
  name: telark
  labels:
    pod-security.kubernetes.io/enforce: restricted
    # Flux must never prune this namespace. It contains every plan and all history.
    kustomize.toolkit.fluxcd.io/prune: disabled
---
# The releases are beside their source, and name an account, because Flux requires both under multi-tenancy.
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: telark-crds, namespace: flux-system}
spec:
  releaseName: telark-crds
  targetNamespace: telark
  storageNamespace: telark
  serviceAccountName: helm-controller
  interval: 1h
  chart:
    spec:
      chart: ./charts/telark-crds
      sourceRef: {kind: GitRepository, name: flux-system}
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: telark, namespace: flux-system}
spec:
  releaseName: telark
  targetNamespace: telark
  storageNamespace: telark
  serviceAccountName: helm-controller
  dependsOn: [{name: telark-crds}]
  interval: 1h
  chart:
    spec:
      chart: ./charts/telark
      sourceRef: {kind: GitRepository, name: flux-system}
  values:
    image:
      registry: registry.example.com/telark
    gitops:
      flux: {allowPatch: true}
