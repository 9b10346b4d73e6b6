# Generated from the chart by hack/olm. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.22.0
  name: applications.telark.io
spec:
  group: telark.io
  names:
    categories:
    - telark
    kind: Application
    listKind: ApplicationList
    plural: applications
    shortNames:
    - tapp
    singular: application
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.health.status
      name: Health
      type: string
    - jsonPath: .status.health.readyReplicas
      name: Ready
      type: integer
    - jsonPath: .status.health.totalReplicas
      name: Replicas
      type: integer
    - jsonPath: .status.history.generation
      name: Generation
      type: integer
    - jsonPath: .status.history.changeLog[-1:].changeClass
      name: Last change
      type: string
    - jsonPath: .status.history.changeLog[-1:].changedBy
      name: By
      type: string
    - jsonPath: .status.history.changeLog[-1:].detectedAt
      name: Changed
      type: date
    - jsonPath: .status.hold.by
      name: Held by
      priority: 1
      type: string
    - jsonPath: .spec.managed.by
      name: Managed by
      priority: 1
      type: string
    - jsonPath: .status.history.changeLog[-1:].summary
      name: Summary
      priority: 1
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Application is a group of workloads with the objects that they
          use. Telark discovers it.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: Spec identifies the application.
            properties:
              description:
                description: Description says what the application does.
                maxLength: 1000
                type: string
              displayName:
                description: DisplayName is the name shown to people.
                maxLength: 200
                type: string
              managed:
                description: Managed says which tool deploys the application. Discovery
                  sets it.
                properties:
                  by:
                    description: |-
                      By is helm, argocd, flux, operator or manual.
                      If an operator writes the workloads, it is the tool that deploys their owner, or operator if no tool does.
                    type: string
                  chart:
                    description: Chart is the name of the Helm chart.
                    type: string
                  owner:
                    description: Owner is the top-level custom resource that owns
                      the workloads, if an operator writes them.
                    properties:
                      apiGroup:
                        description: APIGroup is the custom resource's API group.
                        type: string
                      kind:
                        description: Kind is the custom resource's kind.
                        type: string
                      name:
                        description: Name is the custom resource's name.
                        type: string
                    type: object
                  version:
                    description: Version is the version of that chart.
                    type: string
                type: object
              name:
                description: Name comes from the labels of the workloads, or else
                  from a workload's name. Discovery sets it.
                type: string
            type: object
          status:
            default:
              observedGeneration: -1
            description: Status lists the application's objects, its health and its
              history.
            properties:
              absentSince:
                description: |-
                  AbsentSince is when the application's last workload disappeared.
                  Telark keeps the Application for a while after that.
                format: date-time
                type: string
              conditions:
                description: Conditions say whether the application is found and fully
                  recorded.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              configMapRefs:
                description: ConfigMapRefs names the ConfigMaps that its workloads
                  use.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              connections:
                description: Connections describes how objects outside the application
                  can affect it.
                properties:
                  podLabels:
                    description: PodLabels has the labels in each workload's pod template.
                    items:
                      description: LabelSet is a set of labels in one namespace.
                      properties:
                        labels:
                          additionalProperties:
                            type: string
                          description: Labels maps each key to its value.
                          type: object
                        namespace:
                          description: Namespace is where the labels apply.
                          type: string
                      required:
                      - namespace
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  references:
                    description: |-
                      References lists the objects that the application refers to, but that are not part of it.
                      They may belong to another application, or not exist. The kind Release stands for a Helm release.
                    items:
                      description: ResourceRef names one namespaced object.
                      properties:
                        kind:
                          description: Kind is spelt as in a manifest, such as ConfigMap.
                          maxLength: 63
                          type: string
                        name:
                          description: Name is the object's name.
                          maxLength: 253
                          type: string
                        namespace:
                          description: Namespace is the object's namespace.
                          maxLength: 63
                          type: string
                      required:
                      - kind
                      - name
                      - namespace
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  serviceSelectors:
                    description: ServiceSelectors has the selector of each Service.
                    items:
                      description: LabelSet is a set of labels in one namespace.
                      properties:
                        labels:
                          additionalProperties:
                            type: string
                          description: Labels maps each key to its value.
                          type: object
                        namespace:
                          description: Namespace is where the labels apply.
                          type: string
                      required:
                      - namespace
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              createdAt:
                description: CreatedAt is when the application was first discovered.
                format: date-time
                type: string
              envVarKeys:
                description: EnvVarKeys lists the names of its environment variables.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              fingerprints:
                additionalProperties:
                  type: string
                description: |-
                  Fingerprints has a hash of each object's last recorded manifest, keyed by namespace/Kind/name.
                  The controllers compare them to find changes, including those made while the controllers were down.
                type: object
              health:
                description: Health compares the application's ready replicas with
                  its desired replicas.
                properties:
                  incident:
                    description: Incident is the worst health status during the current
                      incident. It is empty if there is no incident.
                    enum:
                    - healthy
                    - degraded
                    - down
                    - unknown
                    type: string
                  progressingSince:
                    description: ProgressingSince is when the current rollout or scale-up
                      last made progress.
                    format: date-time
                    type: string
                  readyReplicas:
                    description: ReadyReplicas is how many replicas are ready.
                    format: int32
                    type: integer
                  reason:
                    description: Reason explains the status.
                    type: string
                  status:
                    description: |-
                      Status is unknown if no replicas are desired, down if none are ready, and degraded if only some are ready.
                      It is also degraded if a rollout has stopped making progress. Otherwise it is healthy.
                    enum:
                    - healthy
                    - degraded
                    - down
                    - unknown
                    type: string
                  totalReplicas:
                    description: TotalReplicas is how many replicas are desired.
                    format: int32
                    type: integer
                type: object
              history:
                description: History lists its latest changes.
                properties:
                  changeLog:
                    description: ChangeLog holds the latest entries, oldest first.
                    items:
                      description: ChangeLogEntry is one entry in an application's
                        history.
                      properties:
                        alsoChangedBy:
                          description: AlsoChangedBy lists the other users who made
                            changes in this generation.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        changeClass:
                          description: ChangeClass is the main category of the change.
                          enum:
                          - initial
                          - topology
                          - deployment
                          - scaling
                          - config
                          - resources
                          - drift
                          - incident
                          - recovery
                          - rollback
                          type: string
                        changedBy:
                          description: ChangedBy is the authenticated user who made
                            the change, or "unknown".
                          type: string
                        changes:
                          description: Changes lists what changed.
                          items:
                            description: FieldChange is a change to one field.
                            properties:
                              changeType:
                                description: ChangeType is whether the field was added,
                                  removed or updated.
                                enum:
                                - added
                                - removed
                                - updated
                                - rollback
                                type: string
                              changedBy:
                                description: ChangedBy is who changed the field. It
                                  is set only if it differs from the entry's changedBy.
                                type: string
                              description:
                                description: Description says what happened, and to
                                  which object.
                                type: string
                              field:
                                description: Field names the field.
                                type: string
                              newValue:
                                description: NewValue is the value after the change.
                                  It is left out if it may be confidential.
                                type: string
                              object:
                                description: Object is the changed object, as namespace/Kind/name.
                                  It is empty for a change of health.
                                type: string
                              oldValue:
                                description: OldValue is the value before the change.
                                  It is left out if it may be confidential.
                                type: string
                            type: object
                          type: array
                          x-kubernetes-list-type: atomic
                        contradictsPlans:
                          description: ContradictsPlans names the active plans that
                            forbid the change, and that did not let it through on
                            purpose.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        detectedAt:
                          description: DetectedAt is when Telark detected the change.
                          format: date-time
                          type: string
                        diagnosis:
                          description: Diagnosis says, for an incident, what was failing
                            and which change most likely caused it.
                          type: string
                        fingerprint:
                          description: Fingerprint is a hash of the changes. Entries
                            with the same changes have the same fingerprint.
                          type: string
                        forbiddenWrites:
                          description: ForbiddenWrites says whose writes the plans
                            in contradictsPlans and passes forbid. It is empty if
                            all are changedBy's.
                          items:
                            description: ForbiddenWrite says that a plan forbids a
                              user's write.
                            properties:
                              authority:
                                description: Authority is that of a pass. Without
                                  one, the write is against the plan.
                                type: string
                              plan:
                                description: Plan is the plan's name.
                                type: string
                              user:
                                description: User is who wrote, or "unknown".
                                type: string
                            required:
                            - plan
                            - user
                            type: object
                          type: array
                          x-kubernetes-list-type: atomic
                        generation:
                          description: Generation is the number of the entry, starting
                            at 1. It is not metadata.generation.
                          format: int64
                          type: integer
                        isIncident:
                          description: IsIncident is whether health got worse.
                          type: boolean
                        isRecovery:
                          description: IsRecovery is whether the application is healthy
                            again after an incident.
                          type: boolean
                        namespace:
                          description: Namespace is the namespace of the installation
                            that changed. An entry without one may span several.
                          type: string
                        omittedChanges:
                          description: OmittedChanges counts the changes that were
                            left out because the list of changes was full.
                          format: int32
                          type: integer
                        passes:
                          description: Passes says which plans let the change through
                            on purpose, and why.
                          items:
                            description: Pass says why a plan let a write through
                              that it forbids. Such a write is not against the plan.
                            properties:
                              authority:
                                description: Authority is "exemption", "exception"
                                  with the exception's id, or "allow" with an entry
                                  of the plan's spec.allow.
                                type: string
                              plan:
                                description: Plan is the plan's name.
                                type: string
                            required:
                            - authority
                            - plan
                            type: object
                          type: array
                          x-kubernetes-list-type: atomic
                        release:
                          description: Release is the release of that installation,
                            if it has one.
                          type: string
                        revision:
                          description: Revision is what a GitOps tool was applying
                            when it made the change.
                          type: string
                        rewording:
                          description: Rewording is a model's version of the summary.
                          properties:
                            error:
                              description: Error says why there is no text.
                              type: string
                            model:
                              description: Model is the model that was asked.
                              type: string
                            text:
                              description: Text is what the model wrote.
                              type: string
                          type: object
                        rollbackID:
                          description: RollbackID is the rollback that made the change,
                            if one did.
                          type: string
                        severity:
                          description: Severity is how serious the change is.
                          enum:
                          - low
                          - medium
                          - high
                          - critical
                          type: string
                        snapshotBefore:
                          description: SnapshotBefore is the id of the installation's
                            last snapshot before the change.
                          type: string
                        summary:
                          description: Summary describes the change in one sentence.
                          type: string
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  generation:
                    description: Generation is the number of the latest entry. It
                      is not metadata.generation.
                    format: int64
                    type: integer
                  hasDrift:
                    description: HasDrift is true if an active plan forbids the latest
                      change to the application's objects.
                    type: boolean
                  lastModifiedAt:
                    description: LastModifiedAt is when Telark detected the latest
                      change to the application's objects.
                    format: date-time
                    type: string
                  lastModifiedBy:
                    description: LastModifiedBy is who made the latest change to the
                      application's objects.
                    type: string
                  pendingSnapshot:
                    description: PendingSnapshot is the latest generation whose snapshot
                      has not been stored yet, if any.
                    format: int64
                    type: integer
                type: object
              hold:
                description: Hold is set while Telark stops Flux or Argo CD from overwriting
                  objects that a rollback restored.
                properties:
                  by:
                    description: By is who requested the latest rollback that the
                      hold protects.
                    type: string
                  objects:
                    description: Objects lists the objects that the hold protects.
                    items:
                      description: HeldObject is a restored object that Telark stops
                        a GitOps tool from overwriting.
                      properties:
                        apiVersion:
                          description: APIVersion is set for a custom resource.
                          type: string
                        kind:
                          description: Kind is spelt as in a manifest, such as ConfigMap.
                          maxLength: 63
                          type: string
                        name:
                          description: Name is the object's name.
                          maxLength: 253
                          type: string
                        namespace:
                          description: Namespace is the object's namespace.
                          maxLength: 63
                          type: string
                        release:
                          description: Release is the release of the installation
                            that was rolled back, if it has one.
                          type: string
                        rollbackID:
                          description: RollbackID is the rollback that first added
                            the object to the hold.
                          type: string
                        source:
                          description: Source is the Kustomization, HelmRelease or
                            Argo CD Application that applies the object.
                          properties:
                            kind:
                              description: Kind is spelt as in a manifest, such as
                                ConfigMap.
                              maxLength: 63
                              type: string
                            name:
                              description: Name is the object's name.
                              maxLength: 253
                              type: string
                            namespace:
                              description: Namespace is the object's namespace.
                              maxLength: 63
                              type: string
                          required:
                          - kind
                          - name
                          - namespace
                          type: object
                        tool:
                          description: Tool is flux or argocd.
                          type: string
                      required:
                      - kind
                      - name
                      - namespace
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  reason:
                    description: Reason is the reason that was given for that rollback.
                    type: string
                  resumeReason:
                    description: ResumeReason is the reason that was given for ending
                      the hold.
                    type: string
                  resumedBy:
                    description: ResumedBy is who asked to end the hold. It is set
                      from that request until the controllers have ended the hold.
                    type: string
                  resumedIn:
                    description: ResumedIn narrows that request to a namespace or
                      a release. The other objects stay held.
                    properties:
                      namespace:
                        description: Namespace is the namespace of the installation's
                          objects.
                        type: string
                      release:
                        description: Release is the label app.kubernetes.io/instance
                          of the installation's workloads, if they have it.
                        type: string
                    type: object
                  since:
                    description: Since is when the hold began.
                    format: date-time
                    type: string
                type: object
              images:
                description: Images lists the images of its containers.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              ingressRules:
                description: IngressRules lists its Ingresses' rules as host:path:service.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              insights:
                description: Insights has the application's incidents and recommendations.
                  At v1beta1, only the subresource insights shows them.
                properties:
                  findings:
                    description: Findings lists the open findings, and those that
                      were resolved lately.
                    items:
                      description: Finding is what one rule says about one object.
                        It never has the value of a Secret or of a variable, or a
                        line of a log.
                      properties:
                        category:
                          description: Category is incident or recommendation.
                          enum:
                          - incident
                          - recommendation
                          type: string
                        cause:
                          description: Cause is the change that most likely caused
                            an incident, or broke a Service or a reference. It is
                            unset if no change fits.
                          properties:
                            application:
                              description: Application has the entry in its history.
                                It is another than the failing one if they share the
                                changed object.
                              type: string
                            at:
                              description: At is when Telark detected the change.
                              format: date-time
                              type: string
                            changedBy:
                              description: ChangedBy is who made the change, or "unknown".
                              type: string
                            description:
                              description: Description says what changed.
                              type: string
                            generation:
                              description: Generation is the number of the entry.
                              format: int64
                              type: integer
                            namespace:
                              description: Namespace is the namespace of the installation's
                                objects.
                              type: string
                            object:
                              description: Object is the changed object, as namespace/Kind/name.
                              type: string
                            release:
                              description: Release is the label app.kubernetes.io/instance
                                of the installation's workloads, if they have it.
                              type: string
                            revision:
                              description: Revision is what a GitOps tool was applying.
                              type: string
                          type: object
                        container:
                          description: Container is the container that fails in that
                            pod, if one does.
                          type: string
                        evidence:
                          description: Evidence lists the facts that show it.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        id:
                          description: ID is the same whenever the rule finds something
                            in that object.
                          type: string
                        message:
                          description: Message says what was found.
                          type: string
                        namespace:
                          description: Namespace is the namespace of the installation's
                            objects.
                          type: string
                        object:
                          description: Object is what the finding is about, as Kind/name.
                            It is empty if that is the whole installation.
                          type: string
                        pod:
                          description: Pod is one of an incident's failing pods, if
                            it has any.
                          type: string
                        release:
                          description: Release is the label app.kubernetes.io/instance
                            of the installation's workloads, if they have it.
                          type: string
                        resolvedAt:
                          description: ResolvedAt is when the rule stopped finding
                            it.
                          format: date-time
                          type: string
                        rewording:
                          description: Rewording is a model's version of an incident's
                            diagnosis.
                          properties:
                            error:
                              description: Error says why there is no text.
                              type: string
                            model:
                              description: Model is the model that was asked.
                              type: string
                            text:
                              description: Text is what the model wrote.
                              type: string
                          type: object
                        rule:
                          description: Rule names the rule.
                          type: string
                        severity:
                          description: Severity is how urgent the finding is.
                          enum:
                          - info
                          - warning
                          - critical
                          type: string
                        since:
                          description: Since is when the finding was opened, or opened
                            again.
                          format: date-time
                          type: string
                        triage:
                          description: Triage is set once someone has acknowledged
                            or dismissed the finding.
                          properties:
                            at:
                              description: At is when.
                              format: date-time
                              type: string
                            by:
                              description: By is who said so.
                              type: string
                            reason:
                              description: Reason is the reason that they gave.
                              type: string
                            state:
                              description: State is acknowledged or dismissed.
                              enum:
                              - acknowledged
                              - dismissed
                              type: string
                          type: object
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  omitted:
                    description: Omitted counts the open findings that were left out
                      because the list was full.
                    format: int32
                    type: integer
                type: object
              installations:
                description: Installations has an entry for each namespace and release,
                  including those that were deleted recently.
                items:
                  description: InstallationStatus is the state of one installation.
                  properties:
                    absentSince:
                      description: AbsentSince is when the installation's last object
                        disappeared. Telark keeps its snapshots for a while after
                        that.
                      format: date-time
                      type: string
                    changedAt:
                      description: ChangedAt is when Telark detected that change.
                      format: date-time
                      type: string
                    generation:
                      description: Generation is the number of the latest history
                        entry that changed the installation's objects.
                      format: int64
                      type: integer
                    health:
                      description: Health compares the installation's ready replicas
                        with its desired replicas.
                      properties:
                        incident:
                          description: Incident is the worst health status during
                            the current incident. It is empty if there is no incident.
                          enum:
                          - healthy
                          - degraded
                          - down
                          - unknown
                          type: string
                        progressingSince:
                          description: ProgressingSince is when the current rollout
                            or scale-up last made progress.
                          format: date-time
                          type: string
                        readyReplicas:
                          description: ReadyReplicas is how many replicas are ready.
                          format: int32
                          type: integer
                        reason:
                          description: Reason explains the status.
                          type: string
                        status:
                          description: |-
                            Status is unknown if no replicas are desired, down if none are ready, and degraded if only some are ready.
                            It is also degraded if a rollout has stopped making progress. Otherwise it is healthy.
                          enum:
                          - healthy
                          - degraded
                          - down
                          - unknown
                          type: string
                        totalReplicas:
                          description: TotalReplicas is how many replicas are desired.
                          format: int32
                          type: integer
                      type: object
                    lastHealthy:
                      description: LastHealthy is the id of the snapshot that a rollback
                        to last-healthy restores.
                      type: string
                    namespace:
                      description: Namespace is the namespace of the installation's
                        objects.
                      type: string
                    objects:
                      description: Objects lists the installation's objects, each
                        as Kind/name.
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: atomic
                    pendingSnapshot:
                      description: PendingSnapshot is the generation whose snapshot
                        has not been stored yet, if any.
                      format: int64
                      type: integer
                    previous:
                      description: Previous is the id of the snapshot from before
                        the installation's latest release.
                      type: string
                    release:
                      description: Release is the label app.kubernetes.io/instance
                        of the installation's workloads, if they have it.
                      type: string
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              inventoryVersion:
                description: InventoryVersion says which kinds and fields the fingerprints
                  cover. It rises when Telark learns to track more.
                format: int32
                type: integer
              lastForceSync:
                description: LastForceSync is the latest forced rediscovery.
                properties:
                  completedAt:
                    description: CompletedAt is when the rediscovery ended.
                    format: date-time
                    type: string
                  error:
                    description: Error says why the rediscovery failed.
                    type: string
                  jobId:
                    description: JobID identifies the request.
                    type: string
                  namespace:
                    description: Namespace is the namespace of the installation's
                      objects.
                    type: string
                  phase:
                    description: Phase is the state of the rediscovery.
                    enum:
                    - queued
                    - running
                    - completed
                    - failed
                    type: string
                  reason:
                    description: Reason is the reason that the requester gave.
                    type: string
                  release:
                    description: Release is the label app.kubernetes.io/instance of
                      the installation's workloads, if they have it.
                    type: string
                  requestedAt:
                    description: RequestedAt is when the rediscovery was requested.
                    format: date-time
                    type: string
                  requestedBy:
                    description: RequestedBy is who requested the rediscovery.
                    type: string
                  startedAt:
                    description: StartedAt is when the rediscovery began.
                    format: date-time
                    type: string
                type: object
              lastUpdated:
                description: LastUpdated is when discovery last changed this status.
                format: date-time
                type: string
              metrics:
                description: Metrics has counts of the application's changes, and
                  the resource usage of its workloads.
                properties:
                  derived:
                    description: Derived has counts that are computed from the application's
                      history.
                    properties:
                      changeVelocityPerDay:
                        description: |-
                          ChangeVelocityPerDay is the average number of entries per day, from the first entry to the latest.
                          A period shorter than a day counts as one day.
                        type: number
                      changesByClass:
                        additionalProperties:
                          format: int64
                          type: integer
                        description: ChangesByClass counts the history entries of
                          each class.
                        type: object
                      changesBySeverity:
                        additionalProperties:
                          format: int64
                          type: integer
                        description: ChangesBySeverity counts the history entries
                          of each severity.
                        type: object
                      firstChangeDetectedAt:
                        description: FirstChangeDetectedAt is the time of the first
                          history entry.
                        format: date-time
                        type: string
                      lastChangeDetectedAt:
                        description: LastChangeDetectedAt is the time of the latest
                          history entry.
                        format: date-time
                        type: string
                      snapshotCount:
                        description: SnapshotCount is how many snapshots are kept.
                        format: int32
                        type: integer
                      totalChanges:
                        description: TotalChanges counts all history entries.
                        format: int64
                        type: integer
                      totalIncidents:
                        description: TotalIncidents counts the incidents.
                        format: int64
                        type: integer
                      totalRecoveries:
                        description: TotalRecoveries counts the recoveries.
                        format: int64
                        type: integer
                      uniqueFingerprints:
                        description: UniqueFingerprints counts the distinct changes
                          in the change log.
                        format: int32
                        type: integer
                    type: object
                  workloads:
                    description: Workloads has an entry for each workload.
                    items:
                      description: WorkloadMetrics has the requested and the used
                        resources of one workload.
                      properties:
                        baseline:
                          description: Baseline has the workload's desired replicas,
                            requests and limits.
                          properties:
                            limits:
                              additionalProperties:
                                type: string
                              description: Limits sums the limits of one pod's containers.
                              type: object
                            replicas:
                              description: Replicas is the desired number of pods.
                              format: int32
                              type: integer
                            requests:
                              additionalProperties:
                                type: string
                              description: Requests sums the requests of one pod's
                                containers.
                              type: object
                          type: object
                        namespace:
                          description: Namespace is the workload's namespace.
                          type: string
                        resourceKind:
                          description: ResourceKind is the workload's kind.
                          type: string
                        resourceName:
                          description: ResourceName is the workload's name.
                          type: string
                        usage:
                          description: Usage is the latest sample of the workload's
                            CPU and memory usage.
                          properties:
                            available:
                              description: Available is whether there is a sample.
                              type: boolean
                            resources:
                              description: Resources sums the usage of the workload's
                                pods.
                              properties:
                                totalCpu:
                                  description: TotalCPU is a quantity, or "unavailable".
                                  type: string
                                totalMemory:
                                  description: TotalMemory is a quantity, or "unavailable".
                                  type: string
                              type: object
                            timestamp:
                              description: Timestamp is when the sample was taken.
                              format: date-time
                              type: string
                          type: object
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              namespaces:
                description: Namespaces lists where the application runs.
                properties:
                  items:
                    description: Items has an entry for each namespace.
                    items:
                      description: NamespaceCount counts an application's objects
                        in one namespace.
                      properties:
                        name:
                          description: Name is the namespace.
                          type: string
                        resourceCount:
                          description: ResourceCount is the number of objects.
                          format: int32
                          type: integer
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  total:
                    description: Total is the number of namespaces.
                    format: int32
                    type: integer
                type: object
              observedGeneration:
                description: |-
                  ObservedGeneration is the metadata.generation that this status describes.
                  It is -1 until the controllers first process the object.
                format: int64
                type: integer
              ports:
                description: Ports lists the ports of its containers and Services.
                items:
                  format: int32
                  type: integer
                type: array
                x-kubernetes-list-type: atomic
              resourceCount:
                description: ResourceCount is the total number of the application's
                  objects.
                format: int32
                type: integer
              resourceSummary:
                additionalProperties:
                  format: int32
                  type: integer
                description: ResourceSummary counts the application's objects by kind.
                type: object
              resources:
                description: Resources lists the application's objects.
                items:
                  description: ResourceRef names one namespaced object.
                  properties:
                    kind:
                      description: Kind is spelt as in a manifest, such as ConfigMap.
                      maxLength: 63
                      type: string
                    name:
                      description: Name is the object's name.
                      maxLength: 253
                      type: string
                    namespace:
                      description: Namespace is the object's namespace.
                      maxLength: 63
                      type: string
                  required:
                  - kind
                  - name
                  - namespace
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              rollbacks:
                description: Rollbacks lists the latest rollbacks, oldest first.
                items:
                  description: RollbackRecord is one rollback.
                  properties:
                    abortedBy:
                      description: AbortedBy is who asked to abort the rollback.
                      type: string
                    completedAt:
                      description: CompletedAt is when the rollback ended.
                      format: date-time
                      type: string
                    contradictsPlans:
                      description: |-
                        ContradictsPlans names the active plans that forbid the rollback's writes but do not refuse them, for example
                        because of audit mode or allowRollback.
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: atomic
                    error:
                      description: Error says why the rollback failed.
                      type: string
                    exemptGroups:
                      description: |-
                        ExemptGroups lists the requester's groups that have an exemption or an exception in a plan.
                        The controllers use them to check the rollback against the plans again.
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: atomic
                    id:
                      description: ID identifies the rollback.
                      type: string
                    includeSecrets:
                      description: IncludeSecrets is whether Secrets are restored
                        too.
                      type: boolean
                    namespace:
                      description: Namespace is the namespace whose objects the rollback
                        restores.
                      type: string
                    notes:
                      description: Notes says what the requester should know that
                        concerns no single object.
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: atomic
                    passes:
                      description: Passes says which plans let the rollback through
                        on purpose, and why.
                      items:
                        description: Pass says why a plan let a write through that
                          it forbids. Such a write is not against the plan.
                        properties:
                          authority:
                            description: Authority is "exemption", "exception" with
                              the exception's id, or "allow" with an entry of the
                              plan's spec.allow.
                            type: string
                          plan:
                            description: Plan is the plan's name.
                            type: string
                        required:
                        - authority
                        - plan
                        type: object
                      type: array
                      x-kubernetes-list-type: atomic
                    prune:
                      description: Prune is whether objects that were created since
                        the snapshot are deleted.
                      type: boolean
                    reason:
                      description: Reason is the reason that the requester gave.
                      type: string
                    release:
                      description: Release is the release whose objects the rollback
                        restores, if the installation has one.
                      type: string
                    restoredGeneration:
                      description: RestoredGeneration is the generation that was restored.
                      format: int64
                      type: integer
                    results:
                      description: Results says what happened to each object. Only
                        the latest rollback keeps the full list.
                      items:
                        description: RollbackResult is what a rollback did with one
                          object.
                        properties:
                          action:
                            description: |-
                              Action is what the rollback planned to do with the object.
                              Telark checked the requester's permissions for this action.
                            enum:
                            - create
                            - update
                            - delete
                            - none
                            - skip
                            - leave
                            type: string
                          apiVersion:
                            description: APIVersion is set for a custom resource.
                            type: string
                          fingerprintAfter:
                            description: FingerprintAfter is a hash of the object's
                              manifest after the rollback wrote it.
                            type: string
                          fingerprintBefore:
                            description: FingerprintBefore is a hash of the object's
                              manifest before the rollback wrote it.
                            type: string
                          kind:
                            description: Kind is spelt as in a manifest, such as ConfigMap.
                            maxLength: 63
                            type: string
                          message:
                            description: Message says what was not restored, and why.
                            type: string
                          name:
                            description: Name is the object's name.
                            maxLength: 253
                            type: string
                          namespace:
                            description: Namespace is the object's namespace.
                            maxLength: 63
                            type: string
                          outcome:
                            description: Outcome is what happened.
                            enum:
                            - pending
                            - created
                            - updated
                            - deleted
                            - unchanged
                            - skipped
                            - left
                            - failed
                            type: string
                          pods:
                            description: Pods says how a workload's pods are replaced,
                              or what to run, where restoring it does not replace
                              them.
                            type: string
                        required:
                        - kind
                        - name
                        - namespace
                        type: object
                      type: array
                      x-kubernetes-list-type: atomic
                    snapshotBefore:
                      description: SnapshotBefore is the id of the snapshot of the
                        objects before the rollback. Restore it to undo the rollback.
                      type: string
                    startedAt:
                      description: StartedAt is when the rollback started. It starts
                        once Telark has a snapshot of the current objects.
                      format: date-time
                      type: string
                    status:
                      description: Status is the state of the rollback.
                      enum:
                      - pending
                      - in_progress
                      - success
                      - failed
                      - aborted
                      type: string
                    targetGeneration:
                      description: TargetGeneration is that snapshot's generation.
                      format: int64
                      type: integer
                    targetPath:
                      description: TargetPath is that snapshot's location in the snapshot
                        store.
                      type: string
                    targetSnapshotId:
                      description: TargetSnapshotID is the snapshot to restore.
                      type: string
                    ticket:
                      description: Ticket names the change request or the incident
                        in your own tracker.
                      type: string
                    triggeredAt:
                      description: TriggeredAt is when the rollback was requested.
                      format: date-time
                      type: string
                    triggeredBy:
                      description: TriggeredBy is who requested the rollback.
                      type: string
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              secretRefs:
                description: SecretRefs names the Secrets that its workloads use.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              serviceMappings:
                description: ServiceMappings lists its Services' ports as type:protocol:port:targetPort.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              snapshots:
                description: Snapshots lists the snapshots that are kept, oldest first.
                items:
                  description: SnapshotRef describes the snapshot of one installation
                    at one generation.
                  properties:
                    changeClass:
                      description: ChangeClass is the class of the change that led
                        to that generation.
                      enum:
                      - initial
                      - topology
                      - deployment
                      - scaling
                      - config
                      - resources
                      - drift
                      - incident
                      - recovery
                      - rollback
                      type: string
                    digest:
                      description: Digest is the SHA-256 of the stored snapshot.
                      type: string
                    generation:
                      description: Generation is the number of the history entry that
                        the snapshot belongs to.
                      format: int64
                      type: integer
                    healthy:
                      description: |-
                        Healthy is true if the rollout of this generation finished with every replica ready, and no incident followed
                        before the next change.
                      type: boolean
                    id:
                      description: ID identifies the snapshot.
                      type: string
                    inventoryVersion:
                      description: InventoryVersion says which kinds Telark tracked
                        when it took the snapshot. A rollback prunes no other kind.
                      format: int32
                      type: integer
                    keyID:
                      description: KeyID names the key that encrypts the Secrets in
                        the snapshot. It is empty if there are no Secrets.
                      type: string
                    namespace:
                      description: Namespace is the namespace of the objects in the
                        snapshot.
                      type: string
                    parts:
                      description: Parts lists the large objects that are stored apart
                        from the snapshot, so that snapshots can share them.
                      items:
                        description: SnapshotPart is an object that is stored once
                          for all the snapshots that have it.
                        properties:
                          path:
                            description: Path is the part's location in the snapshot
                              store.
                            type: string
                          size:
                            description: Size is the size of the stored part in bytes.
                            format: int64
                            type: integer
                        type: object
                      type: array
                      x-kubernetes-list-type: atomic
                    path:
                      description: Path is the snapshot's location in the snapshot
                        store.
                      type: string
                    release:
                      description: Release is the release of the installation, if
                        it has one.
                      type: string
                    severity:
                      description: Severity is the severity of that change.
                      enum:
                      - low
                      - medium
                      - high
                      - critical
                      type: string
                    size:
                      description: Size is the size of the stored snapshot in bytes.
                      format: int64
                      type: integer
                    supersededBy:
                      description: SupersededBy is the generation at which the installation
                        next changed, if it has.
                      format: int64
                      type: integer
                    takenAt:
                      description: TakenAt is when the snapshot was taken.
                      format: date-time
                      type: string
                  type: object
                type: array
                x-kubernetes-list-type: atomic
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
