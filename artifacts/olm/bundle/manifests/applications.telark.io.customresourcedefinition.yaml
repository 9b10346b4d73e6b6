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
                    description: By is helm, argocd, flux, operator or manual. For
                      an operator's workloads it is the tool that deploys their owner,
                      if any does.
                    type: string
                  chart:
                    description: Chart is the name of the Helm chart.
                    type: string
                  owner:
                    description: Owner is the custom resource that the workloads go
                      back to, if an operator writes them.
                    properties:
                      apiGroup:
                        description: APIGroup is its group.
                        type: string
                      kind:
                        description: Kind is its kind.
                        type: string
                      name:
                        description: Name is its name.
                        type: string
                    type: object
                  version:
                    description: Version is the version of that chart.
                    type: string
                type: object
              name:
                description: Name is the name that the workloads give the application.
                  Discovery sets it.
                type: string
            type: object
          status:
            default:
              observedGeneration: -1
            description: Status holds what the application is made of, its health
              and its history.
            properties:
              absentSince:
                description: AbsentSince is when the last workload went. The application
                  is kept for a while after that.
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
                  Fingerprints holds a digest of each object as last recorded, by namespace/Kind/name.
                  It is how a change is found that was made while the controllers were down.
                type: object
              health:
                description: Health sums up its replicas.
                properties:
                  incident:
                    description: Incident is the worst status of the incident that
                      is open, if one is.
                    enum:
                    - healthy
                    - degraded
                    - down
                    - unknown
                    type: string
                  progressingSince:
                    description: ProgressingSince is when a rollout or a scale-up
                      that is under way last made progress.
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
                    description: Status is unknown with none desired, down with none
                      ready, degraded with fewer, else healthy.
                    enum:
                    - healthy
                    - degraded
                    - down
                    - unknown
                    type: string
                  totalReplicas:
                    description: TotalReplicas is how many are desired.
                    format: int32
                    type: integer
                type: object
              history:
                description: History lists its latest changes.
                properties:
                  changeLog:
                    description: ChangeLog holds the latest entries, oldest first.
                    items:
                      description: ChangeLogEntry is one generation of an application.
                      properties:
                        alsoChangedBy:
                          description: |-
                            AlsoChangedBy lists the other authors of the generation. Where several wrote one object,
                            which of them changed which field is not known.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        changeClass:
                          description: ChangeClass is its headline.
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
                            it, or "unknown".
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
                                description: ChangedBy is who changed the field, where
                                  that is not the entry's author.
                                type: string
                              description:
                                description: Description says what happened, and to
                                  which object.
                                type: string
                              field:
                                description: Field names the field.
                                type: string
                              newValue:
                                description: NewValue is the value after, unless it
                                  may be confidential.
                                type: string
                              object:
                                description: Object is namespace/Kind/name. It is
                                  empty for a change of health.
                                type: string
                              oldValue:
                                description: OldValue is the value before, unless
                                  it may be confidential.
                                type: string
                            type: object
                          type: array
                          x-kubernetes-list-type: atomic
                        contradictsPlans:
                          description: ContradictsPlans names the active plans that
                            forbid the change.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        detectedAt:
                          description: DetectedAt is when the change was seen.
                          format: date-time
                          type: string
                        fingerprint:
                          description: Fingerprint is the same for entries with the
                            same changes.
                          type: string
                        generation:
                          description: Generation counts from 1.
                          format: int64
                          type: integer
                        isIncident:
                          description: IsIncident is whether health got worse.
                          type: boolean
                        isRecovery:
                          description: IsRecovery is whether the application is healthy
                            again after an incident.
                          type: boolean
                        omittedChanges:
                          description: OmittedChanges counts the changes that did
                            not fit into that list.
                          format: int32
                          type: integer
                        revision:
                          description: Revision is what a GitOps tool was applying
                            when it made the change.
                          type: string
                        rollbackID:
                          description: RollbackID is the rollback that made the change,
                            if one did.
                          type: string
                        severity:
                          description: Severity ranks it.
                          enum:
                          - low
                          - medium
                          - high
                          - critical
                          type: string
                        snapshotBefore:
                          description: SnapshotBefore is the id of the last snapshot
                            before the change, of the first namespace that it touched.
                          type: string
                        summary:
                          description: Summary is one plain sentence.
                          type: string
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  generation:
                    description: Generation is the generation of the last entry.
                    format: int64
                    type: integer
                  hasDrift:
                    description: HasDrift is whether the last change to the objects
                      went against an active plan.
                    type: boolean
                  lastModifiedAt:
                    description: LastModifiedAt is when it was seen.
                    format: date-time
                    type: string
                  lastModifiedBy:
                    description: LastModifiedBy is who made that change.
                    type: string
                  pendingSnapshot:
                    description: PendingSnapshot is the generation whose snapshot
                      the store has yet to take, if any.
                    format: int64
                    type: integer
                type: object
              hold:
                description: Hold is the GitOps hold in force, if any.
                properties:
                  by:
                    description: By is who asked for the latest rollback that it holds.
                    type: string
                  objects:
                    description: Objects lists what is held.
                    items:
                      description: HeldObject is one object that a GitOps tool is
                        kept from changing.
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
                        rollbackID:
                          description: RollbackID is the rollback for which it was
                            first held.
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
                    description: Reason is why that rollback was asked for.
                    type: string
                  resumeReason:
                    description: ResumeReason is why they asked.
                    type: string
                  resumedBy:
                    description: ResumedBy is who asked for it to be lifted. It is
                      set until that is done.
                    type: string
                  since:
                    description: Since is when it began.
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
              lastForceSync:
                description: LastForceSync is the latest forced rediscovery.
                properties:
                  completedAt:
                    description: CompletedAt is when it ended.
                    format: date-time
                    type: string
                  error:
                    description: Error is why it failed.
                    type: string
                  jobId:
                    description: JobID identifies the request.
                    type: string
                  phase:
                    description: Phase is how it stands.
                    enum:
                    - queued
                    - running
                    - completed
                    - failed
                    type: string
                  reason:
                    description: Reason is why they asked.
                    type: string
                  requestedAt:
                    description: RequestedAt is when it was asked for.
                    format: date-time
                    type: string
                  requestedBy:
                    description: RequestedBy is who asked.
                    type: string
                  startedAt:
                    description: StartedAt is when it began.
                    format: date-time
                    type: string
                type: object
              lastUpdated:
                description: LastUpdated is when discovery last changed this status.
                format: date-time
                type: string
              metrics:
                description: Metrics counts its changes and holds its workloads' usage.
                properties:
                  derived:
                    description: Derived counts the changes.
                    properties:
                      changeVelocityPerDay:
                        description: ChangeVelocityPerDay is the entries per day between
                          those two times, taken as at least a day.
                        type: number
                      changesByClass:
                        additionalProperties:
                          format: int64
                          type: integer
                        description: ChangesByClass counts the entries of each class.
                        type: object
                      changesBySeverity:
                        additionalProperties:
                          format: int64
                          type: integer
                        description: ChangesBySeverity counts the entries of each
                          severity.
                        type: object
                      firstChangeDetectedAt:
                        description: FirstChangeDetectedAt is the time of the first
                          entry.
                        format: date-time
                        type: string
                      lastChangeDetectedAt:
                        description: LastChangeDetectedAt is the time of the last.
                        format: date-time
                        type: string
                      snapshotCount:
                        description: SnapshotCount is how many snapshots are kept.
                        format: int32
                        type: integer
                      totalChanges:
                        description: TotalChanges counts all entries.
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
                      description: WorkloadMetrics is what one workload asks for and
                        uses.
                      properties:
                        baseline:
                          description: Baseline is what it asks for.
                          properties:
                            limits:
                              additionalProperties:
                                type: string
                              description: Limits sums their limits.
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
                          description: Namespace is its namespace.
                          type: string
                        resourceKind:
                          description: ResourceKind is its kind.
                          type: string
                        resourceName:
                          description: ResourceName is the workload's name.
                          type: string
                        usage:
                          description: Usage is what it used when last sampled.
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
                              description: Timestamp is when it was taken.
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
                    description: Items has an entry for each.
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
                description: ObservedGeneration is the object's generation that this
                  status describes, or -1 before the first.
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
                description: ResourceCount counts them all.
                format: int32
                type: integer
              resourceSummary:
                additionalProperties:
                  format: int32
                  type: integer
                description: ResourceSummary counts them by kind.
                type: object
              resources:
                description: Resources lists its objects.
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
                      description: AbortedBy is who asked for it to stop.
                      type: string
                    completedAt:
                      description: CompletedAt is when the rollback ended.
                      format: date-time
                      type: string
                    contradictsPlans:
                      description: ContradictsPlans names the active plans that forbid
                        its writes, but audit or allow rollbacks.
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: atomic
                    error:
                      description: Error is why it failed.
                      type: string
                    exemptGroups:
                      description: ExemptGroups lists those of the requester's groups
                        that a plan exempts.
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
                      description: Namespace is the namespace that it restores.
                      type: string
                    reason:
                      description: Reason is why it was asked for.
                      type: string
                    restoredGeneration:
                      description: RestoredGeneration is the generation that was restored.
                      format: int64
                      type: integer
                    results:
                      description: Results says what happened to each object. Only
                        the latest rollback lists them all.
                      items:
                        description: RollbackResult is what a rollback did with one
                          object.
                        properties:
                          action:
                            description: Action is what was asked for, and what the
                              requester's rights were checked for.
                            enum:
                            - create
                            - update
                            - none
                            - skip
                            - leave
                            type: string
                          apiVersion:
                            description: APIVersion is set for a custom resource.
                            type: string
                          fingerprintAfter:
                            description: FingerprintAfter is its fingerprint after.
                            type: string
                          fingerprintBefore:
                            description: FingerprintBefore is the object's fingerprint
                              before it was written.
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
                            - unchanged
                            - skipped
                            - left
                            - failed
                            type: string
                        required:
                        - kind
                        - name
                        - namespace
                        type: object
                      type: array
                      x-kubernetes-list-type: atomic
                    snapshotBefore:
                      description: SnapshotBefore is the snapshot of that state, to
                        which it can be rolled back.
                      type: string
                    startedAt:
                      description: StartedAt is when the state before it had been
                        recorded.
                      format: date-time
                      type: string
                    status:
                      description: Status is how it stands.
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
                      description: TargetPath is where the store keeps it.
                      type: string
                    targetSnapshotId:
                      description: TargetSnapshotID is the snapshot to restore.
                      type: string
                    triggeredAt:
                      description: TriggeredAt is when they asked.
                      format: date-time
                      type: string
                    triggeredBy:
                      description: TriggeredBy is who asked.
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
                  description: SnapshotRef describes the snapshot of an application
                    in one namespace at one generation.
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
                      description: Digest is the SHA-256 of what the store keeps.
                      type: string
                    generation:
                      description: Generation is the generation that it shows.
                      format: int64
                      type: integer
                    id:
                      description: ID identifies the snapshot.
                      type: string
                    keyID:
                      description: KeyID names the key that its Secrets are encrypted
                        with, if it has any.
                      type: string
                    namespace:
                      description: Namespace is the namespace that it shows.
                      type: string
                    path:
                      description: Path is where the store keeps it.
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
                      description: Size is its length in bytes.
                      format: int64
                      type: integer
                    takenAt:
                      description: TakenAt is when it was taken.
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
