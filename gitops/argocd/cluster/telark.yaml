# Put these in your parent Application. The waves give the order, and the retries cover the rest.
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
# Plans have an Application of their own. Beside workloads, a freeze would hold up the edit that ends
# it, and an outage of Telark would stop the workloads.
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
