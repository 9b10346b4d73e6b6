image:
  # The REGISTRY that you gave to make images. The images are <registry>/apiserver,
  # <registry>/controllers, <registry>/console and <registry>/capabilities.
  registry: localhost/telark
  # Defaults to the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  # The names of image pull Secrets in the release namespace.
  pullSecrets: []

app:
  # The write guard: an admission policy that makes clients write through Telark's API server.
  crdGuard:
    # enforce refuses direct writes to the CRDs at telark.io/v1alpha1. audit allows them with a warning.
    # off removes the guard.
    mode: enforce
    # Users who may write telark.io/v1alpha1 directly, such as a backup tool's service account.
    extraAllowedUsers: []

authorization:
  # With rbac, Kubernetes RBAC alone authorizes a request. With roles, the caller's Telark roles must
  # allow it too.
  mode: rbac
  # For the mode roles, and for the shared console: the Kubernetes user names that are always admins, whatever their roles.
  bootstrapAdmins: []
  # Gives each team its own plans, decisions, evidence and rollbacks. A caller then needs a right in the release
  # namespace, and also in each namespace that the plan or the application touches. See docs/teams.md.
  perNamespace: false

enforcement:
  # What refuses the writes that plans forbid. With native, kube-apiserver does. With kyverno, a Kyverno that you
  # have installed does. See docs/engines.md.
  engine: native
  kyvernoNamespace: kyverno
  # Lets native policies read the time from kube-apiserver's Leases, so that windows open and close and exceptions
  # expire while the controllers are down.
  clock: true

approval:
  # A label selector. A plan that covers a matching namespace needs approval, whatever its environment.
  # An empty selector matches no namespace.
  namespaceSelector: telark.io/approval=required

exemptions:
  # Operators that keep workloads running, and the resources that each may write during a freeze.
  # An entry has serviceAccounts, each as namespace/name, or plain users, or both.
  # Write a resource as resource[.group], where resource can be *. One of these suffixes narrows it:
  #   /SUBRESOURCE   that subresource
  #   /metadata      updates that change only metadata, such as labels and annotations
  #   /replicas      updates that change only spec.replicas
  #   :NAME          the object with that name
  # To remove a default entry, set it to null.
  operators:
    cert-manager:
      serviceAccounts: [cert-manager/cert-manager, cert-manager/cert-manager-cainjector]
      resources: [secrets, pods, services, ingresses.networking.k8s.io, httproutes.gateway.networking.k8s.io, "*.cert-manager.io", "*.acme.cert-manager.io"]
    keda:
      serviceAccounts: [keda/keda-operator, kube-system/keda-operator]
      resources: ["*.apps/scale", rollouts.argoproj.io/scale, horizontalpodautoscalers.autoscaling, jobs.batch, "*.keda.sh"]
    argo-rollouts:
      serviceAccounts: [argo-rollouts/argo-rollouts]
      resources:
        - replicasets.apps
        - pods
        - services
        - jobs.batch
        - analysisruns.argoproj.io
        - experiments.argoproj.io
        - rollouts.argoproj.io/metadata
        - deployments.apps/replicas
        # The routes on which it shifts a canary's traffic.
        - ingresses.networking.k8s.io
        - virtualservices.networking.istio.io
        - destinationrules.networking.istio.io
        - httproutes.gateway.networking.k8s.io
        - grpcroutes.gateway.networking.k8s.io
        - tcproutes.gateway.networking.k8s.io
        - traefikservices.traefik.io
        - traefikservices.traefik.containo.us
        - trafficsplits.split.smi-spec.io
        - mappings.getambassador.io
        - ambassadormappings.x.getambassador.io
        - virtualnodes.appmesh.k8s.aws
        - virtualrouters.appmesh.k8s.aws
    # It rebuilds a lost instance with a Job.
    cloudnative-pg:
      serviceAccounts: [cnpg-system/cnpg-manager, cnpg-system/cnpg-cloudnative-pg]
      resources: [pods, persistentvolumeclaims, jobs.batch]
    strimzi:
      serviceAccounts: [kafka/strimzi-cluster-operator, strimzi/strimzi-cluster-operator]
      resources: [pods, persistentvolumeclaims]
    external-secrets:
      serviceAccounts: [external-secrets/external-secrets]
      resources: [secrets]
    # Only its reports. What its policies generate or mutate in the background is a change like any other.
    kyverno:
      serviceAccounts: [kyverno/kyverno-admission-controller, kyverno/kyverno-background-controller, kyverno/kyverno-reports-controller]
      resources: ["*.reports.kyverno.io", "*.wgpolicyk8s.io", "*.openreports.io"]
    velero:
      serviceAccounts: [velero/velero, velero/velero-server]
      resources: [volumesnapshots.snapshot.storage.k8s.io, pods/exec]
    istio:
      serviceAccounts: [istio-system/istiod]
      resources: ["configmaps:istio-ca-root-cert"]
    aws-load-balancer-controller:
      serviceAccounts: [kube-system/aws-load-balancer-controller]
      resources: [targetgroupbindings.elbv2.k8s.aws/metadata]
    aws-vpc-resource-controller:
      serviceAccounts: [kube-system/eks-vpc-resource-controller]
      users: ["eks:vpc-resource-controller"]
      resources: [pods/metadata]
    metallb:
      serviceAccounts: [metallb-system/controller, metallb-system/metallb-controller]
      resources: [services/status]
    multus:
      serviceAccounts: [kube-system/multus]
      resources: [pods/metadata]
    openshift-pull-secrets:
      serviceAccounts: [openshift-infra/serviceaccount-pull-secrets-controller]
      resources: [secrets, serviceaccounts]
    karpenter:
      serviceAccounts: [karpenter/karpenter, kube-system/karpenter]
      resources: [pods]
    # InstallPlans are left out, so that block-create also stops OLM from starting an upgrade.
    olm:
      serviceAccounts: [olm/olm-operator-serviceaccount, openshift-operator-lifecycle-manager/olm-operator-serviceaccount]
      resources:
        - clusterserviceversions.operators.coreos.com
        - operatorconditions.operators.coreos.com
        - operatorgroups.operators.coreos.com
        - subscriptions.operators.coreos.com
        - configmaps
        - namespaces/metadata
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

observer:
  # The API groups whose refused writes Telark records in frozen namespaces, besides the kinds that make up
  # applications. GKE Autopilot refuses the wildcard, so list the groups there, with "" for the core group.
  # Plans refuse writes to every group, whatever this says.
  apiGroups: ["*"]

exceptions:
  # The longest break-glass exception that an approver can grant.
  maxDuration: 4h

reports:
  # How long kubectl telark report shows a plan's reports after the plan is deleted. Exports go by journal.retention.
  retention: 9600h

journal:
  # How long the journal keeps an entry, in d, h, m or s.
  retention: 400d
  # The limit on the size of the journal's compressed segments. When it is full, the oldest go before their time.
  budget: 128Mi
  # An OCI repository for the segments, with the same fields as snapshots.oci. It may be the same repository.
  # By default Telark stores the segments in ConfigMaps.
  oci: {repository: "", pullSecret: "", caSecret: ""}

notifications:
  # Each route names a Secret in the release namespace, whose key url is a shoutrrr URL or an HTTP(S) URL.
  # It may also list the events, plans or namespaces to match. See docs/notifications.md.
  #   - secret: release-channel
  #   - {secret: shop-pager, events: [break-glass, incident], namespaces: [shop]}
  routes: []

insights:
  # The URL of an Ollama server, such as http://ollama.ollama:11434. Its model may then reword incidents and changes.
  ollamaAddress: ""

applications:
  # How long Telark keeps an application and its snapshots after its last workload is deleted.
  retention: 168h
  # Custom kinds that own workloads, and that Telark may read and restore. Write each as resource.group.
  # You can list a kind before its CRD is installed. capabilities.enabled adds Capabilities.
  ownerKinds: []

snapshots:
  # The limit on the total size of all applications' snapshots. When it is short, the namespaces that
  # take more than their share lose their oldest snapshots.
  budget: 256Mi
  # A Secret in the release namespace with your own encryption keys. By default Telark generates a key.
  keySecret: ""
  oci:
    # An OCI repository for the snapshots, such as registry.example.com/telark/snapshots. Do not share it
    # with another cluster. By default Telark stores snapshots in Secrets.
    repository: ""
    # A Secret of type kubernetes.io/dockerconfigjson in the release namespace, with the credentials.
    # Without one, Telark logs in to ECR, Artifact Registry and ACR with its pods' cloud identity.
    pullSecret: ""
    # A Secret in the release namespace, with the registry's CA in ca.crt.
    caSecret: ""

rollback:
  # Lets users with the role telark-operator roll back objects that they may not write themselves.
  anyNamespace: false
  # Lets the controllers restore Roles and RoleBindings. That is a strong right: with it they can grant any
  # permission in any namespace.
  rbac: false

# For each GitOps tool, users lists the Kubernetes users as which the tool applies manifests.
# allowPatch lets Telark patch the tool's Kustomizations, HelmReleases, ResourceSets or Applications, which is a
# powerful permission. Telark uses it to request a reconcile after a freeze or a resume, and to suspend a
# HelmRelease for a rollback's hold.
gitops:
  flux:
    allowPatch: false
    # If set, Telark also posts its Events to Flux's notification-controller at this address, such as
    # http://notification-controller.flux-system.svc.cluster.local./
    eventsAddress: ""
    # If Flux is locked down for multi-tenancy, the --default-service-account of its controllers.
    defaultServiceAccount: ""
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
  # How long each of Telark's own certificate authorities is valid. Telark creates the next one halfway
  # through this time.
  lifetime: 8760h
  certManager:
    # Uses a certificate from cert-manager instead of Telark's own certificate authorities.
    enabled: false
    # The issuer, which must fill in ca.crt. By default the chart creates one.
    issuerRef: {}

apiserver:
  replicas: 2
  port: 8443
  # What a cloud's workload identity needs, if the snapshots are in that cloud's registry.
  serviceAccountAnnotations: {}
  podLabels: {}
  resources:
    requests: {cpu: 50m, memory: 96Mi}
    limits: {cpu: "2", memory: 512Mi}

controllers:
  replicas: 2
  observerPort: 9443
  serviceAccountAnnotations: {}
  podLabels: {}
  resources:
    requests: {cpu: 50m, memory: 128Mi}
    limits: {cpu: "2", memory: 1Gi}

# The shared web console, for people who have no kubeconfig. See docs/sign-in.md.
console:
  enabled: false
  # Where people reach it, such as https://telark.example.com. Passkeys work only for this host.
  url: ""
  ingress: {enabled: false, className: "", tlsSecret: "", annotations: {}}
  httpRoute: {enabled: false, parentRefs: []}
  # How many proxies in front of it add to X-Forwarded-For. By default 1 with the Ingress or the HTTPRoute, and otherwise 0.
  proxyHops: null
  # The company's own OIDC issuer. Google is set up in the TelarkConfig instead.
  oidc:
    issuer: ""
    clientID: ""
    # A Secret in the release namespace with clientSecret, the issuer's ca.crt, or both.
    secret: ""
    # The button reads "Sign in with NAME".
    name: your company's account
    scopes: [openid, email, profile]
    groupsClaim: groups
    # Maps the issuer's groups to the names of Groups, such as {platform-team: approvers}.
    groups: {}
  replicas: 2
  port: 8080
  podLabels: {}
  resources:
    requests: {cpu: 20m, memory: 64Mi}
    limits: {cpu: "1", memory: 512Mi}

# The operator for naftiko.io Capabilities.
capabilities:
  enabled: false
  engineImage: ghcr.io/naftiko/ikanos:latest
  clusterDomain: cluster.local
  # Settings for the Ingress of a Capability with a public port. Its host is NAME.NAMESPACE.DOMAIN.
  # An empty domain means localhost.
  ingress: {className: "", domain: ""}
  replicas: 2
  resources:
    requests: {cpu: 20m, memory: 64Mi}
    limits: {cpu: "1", memory: 256Mi}

# By default the chart creates a PriorityClass just below Kubernetes' system classes.
priorityClassName: ""
nodeSelector: {}
tolerations: []

networkPolicy:
  enabled: false
  # The addresses from which kube-apiserver calls Telark. If the list is empty, any address can reach
  # apiserver.port and controllers.observerPort.
  controlPlaneCIDRs: []
  # Selects the namespaces whose pods may scrape the metrics.
  metricsNamespaceSelector: {}
  # Selects the namespaces whose pods, such as an ingress controller's, may reach the shared console.
  consoleNamespaceSelector: {}

serviceMonitor:
  enabled: false
  labels: {}

# Installs the alerts in monitoring/alerts.yaml as a PrometheusRule, for the Prometheus Operator.
prometheusRule:
  enabled: false
  labels: {}

# Installs the dashboard monitoring/dashboard.json in a ConfigMap for Grafana's sidecar.
dashboard:
  enabled: false
  labels: {grafana_dashboard: "1"}

# Only for running the programs outside the cluster, as the sandbox does. Both Services then point to
# this host.
externalName: ""
