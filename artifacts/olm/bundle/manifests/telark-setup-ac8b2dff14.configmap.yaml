# Generated from the chart by hack/olm. Do not edit.
apiVersion: v1
data:
  telark-clock.validatingadmissionpolicy.yaml: |
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata:
      labels:
        app.kubernetes.io/instance: telark
        app.kubernetes.io/name: telark
        app.kubernetes.io/version: 0.2.0
      name: telark-clock
    spec:
      failurePolicy: Ignore
      matchConditions:
      - expression: request.userInfo.username != "system:apiserver"
        name: not-kube-apiserver
      matchConstraints:
        objectSelector:
          matchLabels:
            apiserver.kubernetes.io/identity: kube-apiserver
        resourceRules:
        - apiGroups:
          - coordination.k8s.io
          apiVersions:
          - v1
          operations:
          - CREATE
          - UPDATE
          - DELETE
          resources:
          - leases
          scope: Namespaced
        - apiGroups:
          - rbac.authorization.k8s.io
          apiVersions:
          - v1
          operations:
          - CREATE
          - UPDATE
          resourceNames:
          - telark-probe-clock
          resources:
          - clusterroles
          scope: Cluster
      paramKind:
        apiVersion: coordination.k8s.io/v1
        kind: Lease
      validations:
      - expression: request.?namespace.orValue("") != "kube-system"
        message: Telark's freezes read the time from this Lease, so only kube-apiserver
          may write it
        reason: Forbidden
      - expression: request.resource.resource == "leases" || timestamp(dyn(params).spec.renewTime)
          < timestamp(dyn(object).metadata.annotations["telark.io/probe"])
        message: the clock has reached that time
        reason: Forbidden
  telark-clock.validatingadmissionpolicybinding.yaml: |
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata:
      labels:
        app.kubernetes.io/instance: telark
        app.kubernetes.io/name: telark
        app.kubernetes.io/version: 0.2.0
      name: telark-clock
    spec:
      paramRef:
        namespace: kube-system
        parameterNotFoundAction: Allow
        selector:
          matchLabels:
            apiserver.kubernetes.io/identity: kube-apiserver
      policyName: telark-clock
      validationActions:
      - Deny
  telark-crd-guard.validatingadmissionpolicy.yaml: |
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata:
      labels:
        app.kubernetes.io/instance: telark
        app.kubernetes.io/name: telark
        app.kubernetes.io/version: 0.2.0
      name: telark-crd-guard
    spec:
      failurePolicy: Fail
      matchConditions:
      - expression: '!(request.userInfo.username in ["system:serviceaccount:$(POD_NAMESPACE):telark-apiserver","system:serviceaccount:$(POD_NAMESPACE):telark-controllers"])'
        name: not-telark
      matchConstraints:
        resourceRules:
        - apiGroups:
          - telark.io
          apiVersions:
          - v1alpha1
          operations:
          - CREATE
          - UPDATE
          - DELETE
          resources:
          - '*/*'
          scope: '*'
      validations:
      - expression: variables.cleaner
        message: 'telark.io/v1alpha1 is written only by Telark; use apiVersion telark.io/v1beta1.
          If you did not ask for v1alpha1, kubectl''s discovery cache may be stale: run
          kubectl api-resources'
        reason: Forbidden
      - expression: '!variables.cleaner || request.operation != "DELETE" || !dyn(oldObject).?status.?approval.?protected.orValue(false)
          || dyn(oldObject).?status.?phase.orValue("") in ["terminated", "canceled"]'
        message: an approved plan cannot be deleted before it ends
        reason: Forbidden
      variables:
      - expression: request.userInfo.username in ["system:kube-controller-manager","system:serviceaccount:kube-system:namespace-controller","system:serviceaccount:kube-system:generic-garbage-collector"]
        name: cleaner
  telark-crd-guard.validatingadmissionpolicybinding.yaml: |
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata:
      labels:
        app.kubernetes.io/instance: telark
        app.kubernetes.io/name: telark
        app.kubernetes.io/version: 0.2.0
      name: telark-crd-guard
    spec:
      policyName: telark-crd-guard
      validationActions:
      - Deny
  telark-install-guard.validatingadmissionpolicy.yaml: |
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata:
      labels:
        app.kubernetes.io/instance: telark
        app.kubernetes.io/name: telark
        app.kubernetes.io/version: 0.2.0
      name: telark-install-guard
    spec:
      failurePolicy: Fail
      matchConstraints:
        resourceRules:
        - apiGroups:
          - apiextensions.k8s.io
          apiVersions:
          - '*'
          operations:
          - DELETE
          resources:
          - customresourcedefinitions
          scope: '*'
        - apiGroups:
          - ""
          apiVersions:
          - '*'
          operations:
          - DELETE
          resources:
          - namespaces
          scope: '*'
      validations:
      - expression: 'request.resource.resource == "namespaces" ? oldObject.metadata.name
          != "$(POD_NAMESPACE)" : dyn(oldObject).spec.group != "telark.io"'
        message: Telark's CRDs and its namespace hold every plan and all history; uninstall
          Telark first
        reason: Forbidden
  telark-install-guard.validatingadmissionpolicybinding.yaml: |
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata:
      labels:
        app.kubernetes.io/instance: telark
        app.kubernetes.io/name: telark
        app.kubernetes.io/version: 0.2.0
      name: telark-install-guard
    spec:
      policyName: telark-install-guard
      validationActions:
      - Deny
  telark-observer.mutatingwebhookconfiguration.yaml: |
    apiVersion: admissionregistration.k8s.io/v1
    kind: MutatingWebhookConfiguration
    metadata:
      annotations:
        admissions.enforcer/disabled: "true"
      labels:
        app.kubernetes.io/instance: telark
        app.kubernetes.io/name: telark
        app.kubernetes.io/version: 0.2.0
      name: telark-observer
    webhooks:
    - admissionReviewVersions:
      - v1
      clientConfig:
        service:
          name: telark-observer
          namespace: $(POD_NAMESPACE)
          port: 9443
      failurePolicy: Ignore
      name: observer.telark.io
      namespaceSelector:
        matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
          - kube-system
          - $(POD_NAMESPACE)
      reinvocationPolicy: IfNeeded
      rules:
      - apiGroups:
        - ""
        apiVersions:
        - '*'
        operations:
        - CREATE
        - UPDATE
        - DELETE
        resources:
        - persistentvolumeclaims
        scope: Namespaced
      - apiGroups:
        - ""
        apiVersions:
        - '*'
        operations:
        - CREATE
        - UPDATE
        - DELETE
        resources:
        - serviceaccounts
        - services
        scope: Namespaced
      - apiGroups:
        - apps
        apiVersions:
        - '*'
        operations:
        - CREATE
        - UPDATE
        - DELETE
        resources:
        - daemonsets
        - deployments
        - statefulsets
        - deployments/scale
        - statefulsets/scale
        scope: Namespaced
      - apiGroups:
        - batch
        apiVersions:
        - '*'
        operations:
        - CREATE
        - UPDATE
        - DELETE
        resources:
        - cronjobs
        scope: Namespaced
      - apiGroups:
        - networking.k8s.io
        apiVersions:
        - '*'
        operations:
        - CREATE
        - UPDATE
        - DELETE
        resources:
        - ingresses
        - networkpolicies
        scope: Namespaced
      - apiGroups:
        - gateway.networking.k8s.io
        apiVersions:
        - '*'
        operations:
        - CREATE
        - UPDATE
        - DELETE
        resources:
        - grpcroutes
        - httproutes
        - tcproutes
        - tlsroutes
        - udproutes
        scope: Namespaced
      - apiGroups:
        - policy
        apiVersions:
        - '*'
        operations:
        - CREATE
        - UPDATE
        - DELETE
        resources:
        - poddisruptionbudgets
        scope: Namespaced
      - apiGroups:
        - autoscaling
        apiVersions:
        - v2
        operations:
        - CREATE
        - UPDATE
        - DELETE
        resources:
        - horizontalpodautoscalers
        scope: Namespaced
      - apiGroups:
        - autoscaling.k8s.io
        apiVersions:
        - '*'
        operations:
        - CREATE
        - UPDATE
        - DELETE
        resources:
        - verticalpodautoscalers
        scope: Namespaced
      - apiGroups:
        - rbac.authorization.k8s.io
        apiVersions:
        - '*'
        operations:
        - CREATE
        - UPDATE
        - DELETE
        resources:
        - rolebindings
        - roles
        scope: Namespaced
      sideEffects: NoneOnDryRun
      timeoutSeconds: 2
    - admissionReviewVersions:
      - v1
      clientConfig:
        service:
          name: telark-observer
          namespace: $(POD_NAMESPACE)
          port: 9443
      failurePolicy: Ignore
      matchConditions:
      - expression: '!(request.userInfo.username in [ "system:serviceaccount:kube-system:cronjob-controller",
          "system:serviceaccount:kube-system:root-ca-cert-publisher"])'
        name: not-bookkeeping
      - expression: request.resource.resource == "jobs" || !request.?name.orValue("").startsWith("sh.helm.release.v1.")
        name: not-a-helm-release
      name: filtered.observer.telark.io
      namespaceSelector:
        matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
          - kube-system
          - $(POD_NAMESPACE)
      reinvocationPolicy: IfNeeded
      rules:
      - apiGroups:
        - ""
        apiVersions:
        - '*'
        operations:
        - CREATE
        - UPDATE
        - DELETE
        resources:
        - configmaps
        - secrets
        scope: Namespaced
      - apiGroups:
        - batch
        apiVersions:
        - '*'
        operations:
        - CREATE
        - UPDATE
        - DELETE
        resources:
        - jobs
        scope: Namespaced
      sideEffects: NoneOnDryRun
      timeoutSeconds: 2
    - admissionReviewVersions:
      - v1
      clientConfig:
        service:
          name: telark-observer
          namespace: $(POD_NAMESPACE)
          port: 9443
      failurePolicy: Ignore
      matchConditions:
      - expression: '(request.?namespace.orValue("") == "kube-system" || !(request.resource.group
          + "/" + request.resource.resource in ["/persistentvolumeclaims","batch/jobs","/configmaps","/secrets","/serviceaccounts","/services","apps/daemonsets","apps/deployments","apps/statefulsets","apps/deployments/scale","apps/statefulsets/scale","batch/cronjobs","networking.k8s.io/ingresses","networking.k8s.io/networkpolicies","gateway.networking.k8s.io/grpcroutes","gateway.networking.k8s.io/httproutes","gateway.networking.k8s.io/tcproutes","gateway.networking.k8s.io/tlsroutes","gateway.networking.k8s.io/udproutes","policy/poddisruptionbudgets","autoscaling/horizontalpodautoscalers","autoscaling.k8s.io/verticalpodautoscalers","rbac.authorization.k8s.io/rolebindings","rbac.authorization.k8s.io/roles"])
          || !(request.?subResource.orValue("") in (request.resource.group == "apps" ?
          ["", "scale"] : [""]))) && !request.?dryRun.orValue(false) && request.resource.group
          != "authorization.k8s.io" && !(request.resource.group + "/" + request.resource.resource
          in ["/events", "events.k8s.io/events", "coordination.k8s.io/leases", "telark.io/deployreviews",
          "telark.io/evidence"]) && !(request.kind.kind == "Binding" && request.userInfo.username.startsWith("system:"))
          && (request.?subResource.orValue("") != "status" || ["labels", "annotations",
          "finalizers", "ownerReferences"].exists(field, dyn(object).metadata[?field]
          != dyn(oldObject).metadata[?field])) && !("system:nodes" in request.userInfo.?groups.orValue([]))
          && !request.userInfo.username.matches( "^system:serviceaccount:kube-system:(daemon-set|deployment|endpoint|endpointslice|job|namespace|replicaset|statefulset)-controller$")'
        name: not-seen-above
      name: violations.telark.io
      rules:
      - apiGroups:
        - '*'
        apiVersions:
        - '*'
        operations:
        - CREATE
        - UPDATE
        - DELETE
        resources:
        - '*'
        - '*/scale'
        scope: Namespaced
      - apiGroups:
        - ""
        apiVersions:
        - v1
        operations:
        - CREATE
        - UPDATE
        resources:
        - pods/resize
        - pods/ephemeralcontainers
        - pods/binding
        scope: Namespaced
      - apiGroups:
        - ""
        apiVersions:
        - v1
        operations:
        - CONNECT
        resources:
        - pods/exec
        - pods/attach
        - pods/portforward
        scope: Namespaced
      - apiGroups:
        - ""
        - apps
        - autoscaling
        - batch
        - networking.k8s.io
        - policy
        apiVersions:
        - '*'
        operations:
        - UPDATE
        resources:
        - '*/status'
        scope: Namespaced
      - apiGroups:
        - ""
        apiVersions:
        - v1
        operations:
        - UPDATE
        - DELETE
        resources:
        - namespaces
        - namespaces/status
        - namespaces/finalize
        scope: Cluster
      - apiGroups:
        - ""
        - apiextensions.k8s.io
        apiVersions:
        - v1
        operations:
        - DELETE
        resources:
        - persistentvolumes
        - customresourcedefinitions
        scope: Cluster
      sideEffects: NoneOnDryRun
      timeoutSeconds: 2
    - admissionReviewVersions:
      - v1
      clientConfig:
        service:
          name: telark-observer
          namespace: $(POD_NAMESPACE)
          port: 9443
      failurePolicy: Ignore
      name: heartbeat.telark.io
      objectSelector:
        matchLabels:
          telark.io/journal: heartbeat
      rules:
      - apiGroups:
        - coordination.k8s.io
        apiVersions:
        - v1
        operations:
        - CREATE
        - UPDATE
        resources:
        - leases
        scope: Namespaced
      sideEffects: NoneOnDryRun
      timeoutSeconds: 2
  telark-observer.validatingwebhookconfiguration.yaml: |
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingWebhookConfiguration
    metadata:
      annotations:
        admissions.enforcer/disabled: "true"
      labels:
        app.kubernetes.io/instance: telark
        app.kubernetes.io/name: telark
        app.kubernetes.io/version: 0.2.0
      name: telark-observer
    webhooks:
    - admissionReviewVersions:
      - v1
      clientConfig:
        service:
          name: telark-observer
          namespace: $(POD_NAMESPACE)
          port: 9443
      failurePolicy: Ignore
      matchConditions:
      - expression: '!request.?dryRun.orValue(false) && request.resource.group != "authorization.k8s.io"
          && !(request.resource.group + "/" + request.resource.resource in ["/events",
          "events.k8s.io/events", "coordination.k8s.io/leases", "telark.io/deployreviews",
          "telark.io/evidence"]) && !(request.kind.kind == "Binding" && request.userInfo.username.startsWith("system:"))
          && (request.?subResource.orValue("") != "status" || ["labels", "annotations",
          "finalizers", "ownerReferences"].exists(field, dyn(object).metadata[?field]
          != dyn(oldObject).metadata[?field])) && !("system:nodes" in request.userInfo.?groups.orValue([]))
          && !request.userInfo.username.matches( "^system:serviceaccount:kube-system:(daemon-set|deployment|endpoint|endpointslice|job|namespace|replicaset|statefulset)-controller$")'
        name: can-be-refused
      name: exceptions.telark.io
      rules:
      - apiGroups:
        - '*'
        apiVersions:
        - '*'
        operations:
        - CREATE
        - UPDATE
        - DELETE
        resources:
        - '*'
        - '*/scale'
        scope: Namespaced
      - apiGroups:
        - ""
        apiVersions:
        - v1
        operations:
        - CREATE
        - UPDATE
        resources:
        - pods/resize
        - pods/ephemeralcontainers
        - pods/binding
        scope: Namespaced
      - apiGroups:
        - ""
        apiVersions:
        - v1
        operations:
        - CONNECT
        resources:
        - pods/exec
        - pods/attach
        - pods/portforward
        scope: Namespaced
      - apiGroups:
        - ""
        - apps
        - autoscaling
        - batch
        - networking.k8s.io
        - policy
        apiVersions:
        - '*'
        operations:
        - UPDATE
        resources:
        - '*/status'
        scope: Namespaced
      - apiGroups:
        - ""
        apiVersions:
        - v1
        operations:
        - UPDATE
        - DELETE
        resources:
        - namespaces
        - namespaces/status
        - namespaces/finalize
        scope: Cluster
      - apiGroups:
        - ""
        - apiextensions.k8s.io
        apiVersions:
        - v1
        operations:
        - DELETE
        resources:
        - persistentvolumes
        - customresourcedefinitions
        scope: Cluster
      - apiGroups:
        - ""
        apiVersions:
        - '*'
        operations:
        - CREATE
        - UPDATE
        - DELETE
        resources:
        - persistentvolumeclaims
        scope: Namespaced
      - apiGroups:
        - batch
        apiVersions:
        - '*'
        operations:
        - CREATE
        - UPDATE
        - DELETE
        resources:
        - jobs
        scope: Namespaced
      - apiGroups:
        - ""
        apiVersions:
        - '*'
        operations:
        - CREATE
        - UPDATE
        - DELETE
        resources:
        - configmaps
        - secrets
        - serviceaccounts
        - services
        scope: Namespaced
      - apiGroups:
        - apps
        apiVersions:
        - '*'
        operations:
        - CREATE
        - UPDATE
        - DELETE
        resources:
        - daemonsets
        - deployments
        - statefulsets
        - deployments/scale
        - statefulsets/scale
        scope: Namespaced
      - apiGroups:
        - batch
        apiVersions:
        - '*'
        operations:
        - CREATE
        - UPDATE
        - DELETE
        resources:
        - cronjobs
        scope: Namespaced
      - apiGroups:
        - networking.k8s.io
        apiVersions:
        - '*'
        operations:
        - CREATE
        - UPDATE
        - DELETE
        resources:
        - ingresses
        - networkpolicies
        scope: Namespaced
      - apiGroups:
        - gateway.networking.k8s.io
        apiVersions:
        - '*'
        operations:
        - CREATE
        - UPDATE
        - DELETE
        resources:
        - grpcroutes
        - httproutes
        - tcproutes
        - tlsroutes
        - udproutes
        scope: Namespaced
      - apiGroups:
        - policy
        apiVersions:
        - '*'
        operations:
        - CREATE
        - UPDATE
        - DELETE
        resources:
        - poddisruptionbudgets
        scope: Namespaced
      - apiGroups:
        - autoscaling
        apiVersions:
        - v2
        operations:
        - CREATE
        - UPDATE
        - DELETE
        resources:
        - horizontalpodautoscalers
        scope: Namespaced
      - apiGroups:
        - autoscaling.k8s.io
        apiVersions:
        - '*'
        operations:
        - CREATE
        - UPDATE
        - DELETE
        resources:
        - verticalpodautoscalers
        scope: Namespaced
      - apiGroups:
        - rbac.authorization.k8s.io
        apiVersions:
        - '*'
        operations:
        - CREATE
        - UPDATE
        - DELETE
        resources:
        - rolebindings
        - roles
        scope: Namespaced
      sideEffects: NoneOnDryRun
      timeoutSeconds: 2
  telark-policy-owner.clusterrole.yaml: |
    apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata:
      labels:
        app.kubernetes.io/instance: telark
        app.kubernetes.io/name: telark
        app.kubernetes.io/version: 0.2.0
      name: telark-policy-owner
  telark-signin-guard.validatingadmissionpolicy.yaml: |
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata:
      labels:
        app.kubernetes.io/instance: telark
        app.kubernetes.io/name: telark
        app.kubernetes.io/version: 0.2.0
      name: telark-signin-guard
    spec:
      failurePolicy: Fail
      matchConditions:
      - expression: request.namespace == "$(POD_NAMESPACE)"
        name: in-the-release-namespace
      - expression: '!(request.userInfo.username in ["system:serviceaccount:$(POD_NAMESPACE):telark-apiserver","system:serviceaccount:$(POD_NAMESPACE):telark-controllers"])'
        name: not-telark
      matchConstraints:
        resourceRules:
        - apiGroups:
          - ""
          apiVersions:
          - v1
          operations:
          - CREATE
          - UPDATE
          resourceNames:
          - telark-console-trust
          - telark-oidc-trust-secret
          - telark-signin-key
          - telark-signin-state
          resources:
          - secrets
          scope: '*'
      validations:
      - expression: authorizer.group("telark.io").resource("telarkconfigs").subresource("trust").namespace(request.namespace).check("escalate").allowed()
        message: whoever writes this Secret can sign in as anyone, so that takes the verb
          escalate on telarkconfigs/trust
        reason: Forbidden
  telark-signin-guard.validatingadmissionpolicybinding.yaml: |
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata:
      labels:
        app.kubernetes.io/instance: telark
        app.kubernetes.io/name: telark
        app.kubernetes.io/version: 0.2.0
      name: telark-signin-guard
    spec:
      policyName: telark-signin-guard
      validationActions:
      - Deny
  telark.flowschema.yaml: |
    apiVersion: flowcontrol.apiserver.k8s.io/v1
    kind: FlowSchema
    metadata:
      labels:
        app.kubernetes.io/instance: telark
        app.kubernetes.io/name: telark
        app.kubernetes.io/version: 0.2.0
      name: telark
    spec:
      distinguisherMethod:
        type: ByUser
      matchingPrecedence: 1000
      priorityLevelConfiguration:
        name: workload-high
      rules:
      - resourceRules:
        - apiGroups:
          - '*'
          clusterScope: true
          namespaces:
          - '*'
          resources:
          - '*'
          verbs:
          - '*'
        subjects:
        - kind: ServiceAccount
          serviceAccount:
            name: telark-apiserver
            namespace: $(POD_NAMESPACE)
        - kind: ServiceAccount
          serviceAccount:
            name: telark-controllers
            namespace: $(POD_NAMESPACE)
  v1beta1.telark.io.apiservice.yaml: |
    apiVersion: apiregistration.k8s.io/v1
    kind: APIService
    metadata:
      labels:
        app.kubernetes.io/instance: telark
        app.kubernetes.io/name: telark
        app.kubernetes.io/version: 0.2.0
      name: v1beta1.telark.io
    spec:
      group: telark.io
      groupPriorityMinimum: 1000
      service:
        name: telark-apiserver
        namespace: $(POD_NAMESPACE)
        port: 8443
      version: v1beta1
      versionPriority: 200
kind: ConfigMap
metadata:
  name: telark-setup-ac8b2dff14
