image:
  # Where make images pushed them: <registry>/apiserver, /controllers and /capabilities.
  registry: localhost/telark
  # Defaults to the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  # Names of Secrets.
  pullSecrets: []

app:
  crdGuard:
    # enforce refuses writes to telark.io/v1alpha1 that bypass the API server, audit warns of them,
    # and off lets them pass.
    mode: enforce
    # Users who may write telark.io/v1alpha1 all the same, such as a backup tool's service account.
    extraAllowedUsers: []

authorization:
  # rbac has Kubernetes RBAC alone decide. With roles, the caller's Telark roles must allow too.
  mode: rbac
  # In the mode roles, Kubernetes user names that are admins whatever their roles.
  bootstrapAdmins: []

approval:
  # A plan that covers a namespace with these labels needs approval, whatever its environment.
  # Empty selects none.
  namespaceSelector: telark.io/approval=required

exemptions:
  # Operators that heal workloads, and what each may write during a freeze. A service account is
  # namespace/name; a resource is resource[.group][/subresource], where the resource may be *.
  # Set an entry to null to drop it.
  operators:
    cert-manager:
      serviceAccounts: [cert-manager/cert-manager, cert-manager/cert-manager-cainjector]
      resources: [secrets, pods, services, ingresses.networking.k8s.io, httproutes.gateway.networking.k8s.io, "*.cert-manager.io", "*.acme.cert-manager.io"]
    keda:
      serviceAccounts: [keda/keda-operator]
      resources: ["*.apps/scale", rollouts.argoproj.io/scale, horizontalpodautoscalers.autoscaling, jobs.batch, "*.keda.sh"]
    argo-rollouts:
      serviceAccounts: [argo-rollouts/argo-rollouts]
      resources: [replicasets.apps, pods, services, jobs.batch, ingresses.networking.k8s.io, analysisruns.argoproj.io, experiments.argoproj.io]
    karpenter:
      serviceAccounts: [karpenter/karpenter, kube-system/karpenter]
      resources: [pods]
    # Without InstallPlans, so that block-create holds its upgrades too.
    olm:
      serviceAccounts: [olm/olm-operator-serviceaccount, openshift-operator-lifecycle-manager/olm-operator-serviceaccount]
      resources:
        - clusterserviceversions.operators.coreos.com
        - operatorconditions.operators.coreos.com
        - operatorgroups.operators.coreos.com
        - subscriptions.operators.coreos.com
        - configmaps
        - pods
        - secrets
        - serviceaccounts
        - services
        - deployments.apps
        - jobs.batch
        - networkpolicies.networking.k8s.io
        - poddisruptionbudgets.policy
        - "*.rbac.authorization.k8s.io"
    cni:
      serviceAccounts:
        - kube-system/aws-node
        - kube-system/calico-node
        - kube-system/cilium
        - kube-system/cilium-operator
        - calico-system/calico-cni-plugin
        - calico-system/calico-node
      resources: [pods, ciliumendpoints.cilium.io]
    csi:
      serviceAccounts:
        - kube-system/csi-azuredisk-controller-sa
        - kube-system/csi-azurefile-controller-sa
        - kube-system/ebs-csi-controller-sa
        - kube-system/efs-csi-controller-sa
        - kube-system/snapshot-controller
      resources: [persistentvolumeclaims, volumesnapshots.snapshot.storage.k8s.io]

exceptions:
  # The longest that an approver may let someone through a plan.
  maxDuration: 4h

reports:
  # How long a plan's reports are kept after it has been deleted.
  retention: 2160h

applications:
  # How long an application and its snapshots are kept after its last workload has gone.
  retention: 168h
  # The custom kinds that Telark may read and restore where they own workloads, each as resource.group.
  # They need not be installed. With capabilities.enabled, Capabilities are among them.
  ownerKinds: []

snapshots:
  # How much the snapshots of all applications may take.
  budget: 256Mi
  # A Secret in the release namespace with your own keys. By default one is generated.
  keySecret: ""
  oci:
    # Such as registry.example.com/telark/snapshots, for this cluster alone. By default snapshots
    # are kept in Secrets.
    repository: ""
    # Secrets in the release namespace: one of type kubernetes.io/dockerconfigjson, one with a ca.crt.
    pullSecret: ""
    caSecret: ""

rollback:
  # Lets the role telark-operator roll back also where its holder may not write.
  anyNamespace: false

# For each GitOps tool, the users that it applies as, and whether Telark may patch its objects.
# That is a strong right. With it Telark wakes the tool, and suspends a HelmRelease to hold a rollback.
gitops:
  flux:
    allowPatch: false
    # Where to post Events too, such as http://notification-controller.flux-system.svc.cluster.local./
    eventsAddress: ""
    users:
      - system:serviceaccount:flux-system:kustomize-controller
      - system:serviceaccount:flux-system:helm-controller
  argocd:
    allowPatch: false
    namespace: argocd
    users:
      - system:serviceaccount:argocd:argocd-application-controller
      - system:serviceaccount:kube-system:argocd-manager

certificates:
  # How long each of Telark's own certificate authorities lasts. The next is made halfway.
  lifetime: 8760h
  certManager:
    # Has cert-manager issue the certificate instead.
    enabled: false
    # An issuer that fills in ca.crt. By default the chart makes one.
    issuerRef: {}

apiserver:
  replicas: 2
  port: 8443
  resources:
    requests: {cpu: 50m, memory: 96Mi}
    limits: {cpu: "2", memory: 512Mi}

controllers:
  replicas: 2
  observerPort: 9443
  resources:
    requests: {cpu: 50m, memory: 128Mi}
    limits: {cpu: "2", memory: 1Gi}

# The operator for naftiko.io Capabilities.
capabilities:
  enabled: false
  engineImage: ghcr.io/naftiko/ikanos:latest
  clusterDomain: cluster.local
  # For the Ingresses of public Capabilities. With a domain, each has the host NAME.NAMESPACE.DOMAIN.
  ingress: {className: "", domain: ""}
  replicas: 2
  resources:
    requests: {cpu: 20m, memory: 64Mi}
    limits: {cpu: "1", memory: 256Mi}

# By default the chart makes a class just below Kubernetes' own.
priorityClassName: ""
nodeSelector: {}
tolerations: []

networkPolicy:
  enabled: false
  # Where kube-apiserver's calls come from. Empty admits any address to those two ports.
  controlPlaneCIDRs: []
  # The namespaces that may scrape metrics.
  metricsNamespaceSelector: {}

serviceMonitor:
  enabled: false
  labels: {}

# The alerts of monitoring/alerts.yaml, for the Prometheus operator.
prometheusRule:
  enabled: false
  labels: {}

# The dashboard of monitoring/dashboard.json, in a ConfigMap for Grafana's sidecar.
dashboard:
  enabled: false
  labels: {grafana_dashboard: "1"}

# For running the programs outside the cluster, as the sandbox does: the host that both Services name.
externalName: ""
