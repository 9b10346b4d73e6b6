# Add these to your parent Application. The sync waves set the order. If an Application syncs before
# one that it depends on is ready, it retries.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: telark-crds
  namespace: argocd
  annotations: {argocd.argoproj.io/sync-wave: "0"}
spec:
  project: default
  destination: {server: "https://kubernetes.default.svc", namespace: telark}
  source:
    repoURL: https://git.example.com/platform.git
    targetRevision: HEAD
    path: charts/telark-crds
  syncPolicy:
    automated: {prune: false, selfHeal: true}
    syncOptions: [CreateNamespace=true, ServerSideApply=true]
    retry: {limit: -1, refresh: true}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: telark
  namespace: argocd
  annotations: {argocd.argoproj.io/sync-wave: "1"}
spec:
  project: default
  destination: {server: "https://kubernetes.default.svc", namespace: telark}
  source:
    repoURL: https://git.example.com/platform.git
    targetRevision: HEAD
    path: charts/telark
    helm:
      valuesObject:
        image:
          registry: registry.example.com/telark
        gitops:
          argocd: {allowPatch: true}
  syncPolicy:
    automated: {prune: true, selfHeal: true}
    syncOptions: [CreateNamespace=true, ServerSideApply=true]
    retry: {limit: -1, refresh: true}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: telark-sync-role
  namespace: argocd
  annotations: {argocd.argoproj.io/sync-wave: "1"}
spec:
  project: default
  destination: {server: "https://kubernetes.default.svc", namespace: telark}
  source:
    repoURL: https://git.example.com/platform.git
    targetRevision: HEAD
    path: gitops/argocd/install
  syncPolicy:
    automated: {prune: true, selfHeal: true}
    syncOptions: [CreateNamespace=true, ServerSideApply=true]
    retry: {limit: -1, refresh: true}
---
# Keep plans in an Application of their own. If they shared one with workloads, a refused workload could
# block the edit that ends the freeze. An outage of Telark would also block the workloads.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: telark-plans
  namespace: argocd
  annotations: {argocd.argoproj.io/sync-wave: "2"}
spec:
  project: default
  destination: {server: "https://kubernetes.default.svc", namespace: telark}
  source:
    repoURL: https://git.example.com/platform.git
    targetRevision: HEAD
    path: gitops/argocd/plans
  syncPolicy:
    automated: {prune: true, selfHeal: true}
    syncOptions: [CreateNamespace=true, ServerSideApply=true]
    retry: {limit: -1, refresh: true}
