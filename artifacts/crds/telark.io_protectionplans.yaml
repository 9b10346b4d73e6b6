---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.22.0
  name: protectionplans.telark.io
spec:
  group: telark.io
  names:
    categories:
    - telark
    kind: ProtectionPlan
    listKind: ProtectionPlanList
    plural: protectionplans
    shortNames:
    - tplan
    singular: protectionplan
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .status.mode
      name: Mode
      type: string
    - jsonPath: .status.window.summary
      name: Window
      type: string
    - jsonPath: .status.conditions[?(@.type=="Approved")].reason
      name: Approval
      type: string
    - jsonPath: .status.health
      name: Health
      type: string
    - jsonPath: .status.conditions[?(@.type=="ScopeResolved")].reason
      name: Scope
      type: string
    - jsonPath: .spec.environmentRef
      name: Environment
      priority: 1
      type: string
    - jsonPath: .status.reason
      name: Reason
      priority: 1
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: ProtectionPlan is a change freeze. It says which writes to forbid,
          where and when.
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
            description: Spec says what is frozen, and when.
            properties:
              allow:
                description: Allow lists the repairs that anyone may make during the
                  freeze. Telark records each one.
                items:
                  description: Repair is a kind of write that a plan can let through.
                  enum:
                  - restart
                  - scale
                  - rollback
                  type: string
                maxItems: 3
                type: array
                x-kubernetes-list-type: atomic
              allowRollback:
                description: AllowRollback has the same effect as rollback in allow.
                type: boolean
              approvalMode:
                description: |-
                  ApprovalMode can be set to required, so that the plan needs a second person's approval even if nothing else
                  requires it. A plan for the Production environment always needs approval. See status.approval.required for
                  whether this plan needs it.
                enum:
                - automatic
                - required
                type: string
              breakGlass:
                description: BreakGlass names the people who may let themselves through
                  in one namespace, without a second person.
                properties:
                  groups:
                    description: Groups are the Kubernetes groups whose members may.
                    items:
                      maxLength: 253
                      minLength: 1
                      type: string
                    maxItems: 20
                    minItems: 1
                    type: array
                    x-kubernetes-list-type: atomic
                  maxDuration:
                    description: MaxDuration is how long such an exception may last,
                      such as 30m. It defaults to one hour.
                    maxLength: 32
                    type: string
                required:
                - groups
                type: object
              createdAt:
                description: CreatedAt is when the plan was created. The server sets
                  it.
                type: string
              createdBy:
                description: CreatedBy is who created the plan. The server sets it.
                type: string
              description:
                description: Description says why the plan exists.
                maxLength: 512
                type: string
              environmentRef:
                description: EnvironmentRef is the id or the name of a category whose
                  scope is plan-environments. Letter case is ignored.
                maxLength: 253
                type: string
              exemptions:
                description: Exemptions lists who may write during the freeze.
                properties:
                  groups:
                    description: Groups are Kubernetes group names.
                    items:
                      maxLength: 253
                      minLength: 1
                      type: string
                    maxItems: 50
                    type: array
                    x-kubernetes-list-type: atomic
                  serviceAccounts:
                    description: ServiceAccounts are written as namespace/name.
                    items:
                      maxLength: 317
                      pattern: ^[-a-z0-9]+/[-.a-z0-9]+$
                      type: string
                    maxItems: 50
                    type: array
                    x-kubernetes-list-type: atomic
                  users:
                    description: Users are Kubernetes user names.
                    items:
                      maxLength: 253
                      minLength: 1
                      type: string
                    maxItems: 50
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              lastUpdatedAt:
                description: LastUpdatedAt is when the spec last changed. The server
                  sets it.
                type: string
              lastUpdatedBy:
                description: LastUpdatedBy is who last changed the spec. The server
                  sets it.
                type: string
              mode:
                description: |-
                  Mode is enforce or audit. In enforce mode a forbidden write is refused.
                  In audit mode it is allowed, with a warning.
                enum:
                - audit
                - enforce
                type: string
              name:
                description: Name is the name shown to people. It defaults to the
                  object's name.
                maxLength: 64
                type: string
              participantRefs:
                description: ParticipantRefs names the Users associated with the plan.
                items:
                  maxLength: 253
                  type: string
                maxItems: 200
                type: array
                x-kubernetes-list-type: atomic
              policies:
                description: Policies lists the templates that say which writes the
                  plan forbids. Each template may be listed once.
                items:
                  description: PlanPolicy is one template with its parameters.
                  properties:
                    params:
                      description: Params holds the parameters that the template takes.
                      properties:
                        imagePatterns:
                          description: |-
                            ImagePatterns lists the images that block-image-types forbids.
                            Each is a glob with * and ?, which must match the whole image reference.
                          items:
                            maxLength: 255
                            minLength: 1
                            type: string
                          maxItems: 50
                          type: array
                          x-kubernetes-list-type: atomic
                        includeAutoscalers:
                          description: IncludeAutoscalers makes block-replica-scaling
                            also forbid scaling by autoscalers.
                          type: boolean
                        tags:
                          description: Tags lists the image tags that block-image-tags
                            forbids. An image with no tag or digest counts as latest.
                          items:
                            maxLength: 128
                            minLength: 1
                            type: string
                          maxItems: 50
                          type: array
                          x-kubernetes-list-type: atomic
                      type: object
                    templateID:
                      description: TemplateID names the template.
                      enum:
                      - block-create
                      - block-update
                      - block-delete
                      - block-image-types
                      - block-image-tags
                      - block-replica-scaling
                      - block-storage-changes
                      - block-config-secret-resource-changes
                      - block-workload-config-mount-changes
                      - block-operator-upgrades
                      - block-all
                      - block-exec
                      maxLength: 63
                      type: string
                  required:
                  - templateID
                  type: object
                maxItems: 32
                minItems: 1
                type: array
                x-kubernetes-list-type: atomic
                x-kubernetes-validations:
                - message: each template may be listed once
                  reason: FieldValueForbidden
                  rule: self.all(p, self.exists_one(q, q.templateID == p.templateID))
              priority:
                default: 0
                description: Priority is for people to sort plans by, from -100 to
                  100. Overlapping plans all apply, whatever their priority.
                format: int32
                maximum: 100
                minimum: -100
                type: integer
              quorum:
                description: Quorum says who must approve the plan, and so makes it
                  need approval. Canceling it takes the same votes.
                properties:
                  approvals:
                    description: Approvals is how many people must vote. It defaults
                      to the number of groups, or to one.
                    format: int32
                    maximum: 10
                    minimum: 1
                    type: integer
                  groups:
                    description: Groups are Kubernetes groups, of which each must
                      supply one vote. A person votes for only one of them.
                    items:
                      maxLength: 253
                      minLength: 1
                      type: string
                    maxItems: 10
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              recurrence:
                description: Recurrence gives the windows of a recurring plan. One
                  approval covers them all.
                properties:
                  invert:
                    description: Invert makes the freeze apply outside the windows,
                      which then say when changes are allowed.
                    type: boolean
                  skip:
                    description: Skip lists dates in the time zone, such as 2026-12-25.
                      A window that would open on one of them is left out.
                    items:
                      maxLength: 32
                      type: string
                    maxItems: 400
                    type: array
                    x-kubernetes-list-type: atomic
                  timeZone:
                    description: TimeZone is an IANA name, such as Europe/Berlin or
                      UTC.
                    maxLength: 64
                    type: string
                  windows:
                    description: Windows lists the schedules on which the freeze applies.
                    items:
                      description: RecurringWindow opens on a schedule, given by cron
                        or rrule. It closes after its duration, or at its end.
                      properties:
                        cron:
                          description: |-
                            Cron says when the window opens, in the five fields of a CronJob schedule.
                            For example, "0 16 * * FRI" is every Friday at 16:00.
                          maxLength: 255
                          type: string
                        duration:
                          description: Duration is how long the window stays open,
                            in elapsed time, such as 14d, 64h or 1h30m.
                          maxLength: 32
                          type: string
                        end:
                          description: End is a time on the clock, such as "16:00"
                            or "MON 08:00". The window closes when the clock next
                            shows it.
                          maxLength: 32
                          type: string
                        rrule:
                          description: |-
                            RRule says when the window opens, as a recurrence rule of RFC 5545, such as FREQ=YEARLY;BYMONTH=11;BYDAY=4TH.
                            The window opens at midnight unless the rule gives an hour.
                          maxLength: 512
                          type: string
                      type: object
                    maxItems: 20
                    minItems: 1
                    type: array
                    x-kubernetes-list-type: atomic
                required:
                - timeZone
                - windows
                type: object
              scope:
                description: Scope says which objects the plan covers.
                properties:
                  applicationRefs:
                    description: ApplicationRefs names the Applications that are covered.
                      They need not exist yet.
                    items:
                      maxLength: 253
                      type: string
                    maxItems: 200
                    type: array
                    x-kubernetes-list-type: atomic
                  exclusions:
                    description: Exclusions takes objects out of the scope.
                    properties:
                      kinds:
                        description: Kinds lists the kinds to leave out of the scope.
                          Spell them as in a manifest, such as ConfigMap.
                        items:
                          maxLength: 63
                          type: string
                        maxItems: 50
                        type: array
                        x-kubernetes-list-type: atomic
                      resources:
                        description: Resources are single objects to leave out of
                          a scope of type applications.
                        items:
                          description: ResourceRef names one namespaced object.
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
                        maxItems: 200
                        type: array
                        x-kubernetes-list-type: atomic
                    type: object
                  namespaceSelector:
                    description: |-
                      NamespaceSelector adds the namespaces whose labels match, from their first write. An empty selector matches all.
                      It never matches Telark's own namespace or an excluded one. Until the plan ends, no namespace may drop out of it.
                    properties:
                      matchExpressions:
                        description: matchExpressions is a list of label selector
                          requirements. The requirements are ANDed.
                        items:
                          description: |-
                            A label selector requirement is a selector that contains values, a key, and an operator that
                            relates the key and values.
                          properties:
                            key:
                              description: key is the label key that the selector
                                applies to.
                              type: string
                            operator:
                              description: |-
                                operator represents a key's relationship to a set of values.
                                Valid operators are In, NotIn, Exists and DoesNotExist.
                              type: string
                            values:
                              description: |-
                                values is an array of string values. If the operator is In or NotIn,
                                the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                the values array must be empty. This array is replaced during a strategic
                                merge patch.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - key
                          - operator
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: |-
                          matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                          map is equivalent to an element of matchExpressions, whose key field is "key", the
                          operator is "In", and the values array contains only "value". The requirements are ANDed.
                        type: object
                    type: object
                    x-kubernetes-map-type: atomic
                  namespaces:
                    description: |-
                      Namespaces lists the namespaces in which the plan covers every object. They need not exist yet.
                      In a scope of type applications, it narrows the plan to the applications' objects in these namespaces.
                    items:
                      maxLength: 63
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                      type: string
                    maxItems: 500
                    type: array
                    x-kubernetes-list-type: atomic
                  type:
                    description: Type says whether the plan covers namespaces or applications.
                    enum:
                    - applications
                    - namespaces
                    type: string
                required:
                - type
                type: object
                x-kubernetes-validations:
                - fieldPath: .namespaces
                  message: a scope of type namespaces needs at least one namespace,
                    or a namespaceSelector
                  reason: FieldValueRequired
                  rule: self.type != 'namespaces' || has(self.namespaces) && size(self.namespaces)
                    > 0 || has(self.namespaceSelector)
                - fieldPath: .namespaceSelector
                  message: only a scope of type namespaces has a selector; to narrow
                    a scope of applications, list its namespaces
                  reason: FieldValueForbidden
                  rule: self.type != 'applications' || !has(self.namespaceSelector)
                - fieldPath: .applicationRefs
                  message: a scope of type applications needs at least one application
                  reason: FieldValueRequired
                  rule: self.type != 'applications' || has(self.applicationRefs) &&
                    size(self.applicationRefs) > 0
                - fieldPath: .applicationRefs
                  message: only a scope of type applications lists applications
                  reason: FieldValueForbidden
                  rule: self.type != 'namespaces' || !has(self.applicationRefs) ||
                    size(self.applicationRefs) == 0
                - fieldPath: .exclusions.resources
                  message: only a scope of type applications excludes single resources
                  reason: FieldValueForbidden
                  rule: self.type != 'namespaces' || !has(self.exclusions) || !has(self.exclusions.resources)
                    || size(self.exclusions.resources) == 0
              severity:
                default: medium
                description: Severity tells people how important the plan is. It does
                  not affect enforcement. It defaults to medium.
                enum:
                - low
                - medium
                - high
                - critical
                type: string
              tagRefs:
                description: TagRefs are the ids or the names of categories whose
                  scope is plan-tags. Letter case is ignored.
                items:
                  maxLength: 253
                  type: string
                maxItems: 20
                type: array
                x-kubernetes-list-type: atomic
              ticket:
                description: Ticket names the change request or the incident in your
                  own tracker. Changing it needs no approval.
                maxLength: 200
                type: string
              timeMode:
                description: |-
                  TimeMode is permanent, time_range or recurring. A time_range plan has one window, given in timeRange.
                  A recurring plan has the windows given in recurrence.
                enum:
                - permanent
                - time_range
                - recurring
                type: string
              timeRange:
                description: |-
                  TimeRange is the window of a time_range plan.
                  For a recurring plan it is optional, and limits the period in which its windows apply.
                properties:
                  endAt:
                    description: EndAt is a later time, written in the same way.
                    maxLength: 35
                    pattern: ^\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)$
                    type: string
                  startAt:
                    description: StartAt is a time with Z or an offset, such as 2026-12-24T18:00+01:00.
                      Seconds are optional.
                    maxLength: 35
                    pattern: ^\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)$
                    type: string
                required:
                - endAt
                - startAt
                type: object
                x-kubernetes-validations:
                - fieldPath: .endAt
                  message: must be after startAt
                  rule: 'timestamp(self.startAt.substring(0, 10) + ''T'' + self.startAt.substring(11,
                    16) + (self.startAt.charAt(16) == '':'' ? self.startAt.substring(16)
                    : '':00'' + self.startAt.substring(16))) < timestamp(self.endAt.substring(0,
                    10) + ''T'' + self.endAt.substring(11, 16) + (self.endAt.charAt(16)
                    == '':'' ? self.endAt.substring(16) : '':00'' + self.endAt.substring(16)))'
            required:
            - mode
            - policies
            - scope
            - timeMode
            type: object
            x-kubernetes-validations:
            - fieldPath: .timeRange
              message: timeMode time_range needs startAt and endAt
              reason: FieldValueRequired
              rule: '!has(self.timeMode) || self.timeMode != ''time_range'' || has(self.timeRange)'
            - fieldPath: .timeRange
              message: a permanent plan has no time range; remove it, or set timeMode
                to time_range
              reason: FieldValueForbidden
              rule: '!has(self.timeMode) || self.timeMode != ''permanent'' || !has(self.timeRange)'
            - fieldPath: .recurrence
              message: timeMode recurring needs a timeZone and windows
              reason: FieldValueRequired
              rule: '!has(self.timeMode) || self.timeMode != ''recurring'' || has(self.recurrence)'
            - fieldPath: .recurrence
              message: only a recurring plan has a recurrence; remove it, or set timeMode
                to recurring
              reason: FieldValueForbidden
              rule: '!has(self.timeMode) || self.timeMode == ''recurring'' || !has(self.recurrence)'
          status:
            default:
              observedGeneration: -1
            description: Status has the decisions made on the plan, and the state
              of its enforcement.
            properties:
              absences:
                description: Absences lists the latest periods of an open window in
                  which the scope named something that did not exist.
                items:
                  description: Absence is a period in which a plan's scope named namespaces
                    or applications that did not exist.
                  properties:
                    from:
                      description: From is when the period began.
                      format: date-time
                      type: string
                    missing:
                      description: Missing names the first ten of them, and counts
                        the others.
                      type: string
                    until:
                      description: Until is when the period ended. It is unset while
                        the period lasts.
                      format: date-time
                      type: string
                    wholeScope:
                      description: WholeScope is true if nothing else in the scope
                        existed, so that the plan froze nothing.
                      type: boolean
                  required:
                  - from
                  - missing
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              approval:
                description: Approval has the latest request for approval, its outcome
                  and the approved spec.
                properties:
                  approvedAt:
                    description: ApprovedAt is when approvedSpec was approved.
                    format: date-time
                    type: string
                  approvedBy:
                    description: ApprovedBy is who approved approvedSpec. It is empty
                      if no approval was needed.
                    type: string
                  approvedGeneration:
                    description: |-
                      ApprovedGeneration is the last generation of the plan that a person approved.
                      Anyone who edited a later generation cannot approve or reject the plan.
                    format: int64
                    type: integer
                  approvedSpec:
                    description: ApprovedSpec is the spec that Telark enforces. It
                      is the last spec that was approved, or that needed no approval.
                    properties:
                      allow:
                        description: Allow lists the repairs that anyone may make
                          during the freeze. Telark records each one.
                        items:
                          description: Repair is a kind of write that a plan can let
                            through.
                          enum:
                          - restart
                          - scale
                          - rollback
                          type: string
                        maxItems: 3
                        type: array
                        x-kubernetes-list-type: atomic
                      allowRollback:
                        description: AllowRollback has the same effect as rollback
                          in allow.
                        type: boolean
                      approvalMode:
                        description: |-
                          ApprovalMode can be set to required, so that the plan needs a second person's approval even if nothing else
                          requires it. A plan for the Production environment always needs approval. See status.approval.required for
                          whether this plan needs it.
                        enum:
                        - automatic
                        - required
                        type: string
                      breakGlass:
                        description: BreakGlass names the people who may let themselves
                          through in one namespace, without a second person.
                        properties:
                          groups:
                            description: Groups are the Kubernetes groups whose members
                              may.
                            items:
                              maxLength: 253
                              minLength: 1
                              type: string
                            maxItems: 20
                            minItems: 1
                            type: array
                            x-kubernetes-list-type: atomic
                          maxDuration:
                            description: MaxDuration is how long such an exception
                              may last, such as 30m. It defaults to one hour.
                            maxLength: 32
                            type: string
                        required:
                        - groups
                        type: object
                      createdAt:
                        description: CreatedAt is when the plan was created. The server
                          sets it.
                        type: string
                      createdBy:
                        description: CreatedBy is who created the plan. The server
                          sets it.
                        type: string
                      description:
                        description: Description says why the plan exists.
                        maxLength: 512
                        type: string
                      environmentRef:
                        description: EnvironmentRef is the id or the name of a category
                          whose scope is plan-environments. Letter case is ignored.
                        maxLength: 253
                        type: string
                      exemptions:
                        description: Exemptions lists who may write during the freeze.
                        properties:
                          groups:
                            description: Groups are Kubernetes group names.
                            items:
                              maxLength: 253
                              minLength: 1
                              type: string
                            maxItems: 50
                            type: array
                            x-kubernetes-list-type: atomic
                          serviceAccounts:
                            description: ServiceAccounts are written as namespace/name.
                            items:
                              maxLength: 317
                              pattern: ^[-a-z0-9]+/[-.a-z0-9]+$
                              type: string
                            maxItems: 50
                            type: array
                            x-kubernetes-list-type: atomic
                          users:
                            description: Users are Kubernetes user names.
                            items:
                              maxLength: 253
                              minLength: 1
                              type: string
                            maxItems: 50
                            type: array
                            x-kubernetes-list-type: atomic
                        type: object
                      lastUpdatedAt:
                        description: LastUpdatedAt is when the spec last changed.
                          The server sets it.
                        type: string
                      lastUpdatedBy:
                        description: LastUpdatedBy is who last changed the spec. The
                          server sets it.
                        type: string
                      mode:
                        description: |-
                          Mode is enforce or audit. In enforce mode a forbidden write is refused.
                          In audit mode it is allowed, with a warning.
                        enum:
                        - audit
                        - enforce
                        type: string
                      name:
                        description: Name is the name shown to people. It defaults
                          to the object's name.
                        maxLength: 64
                        type: string
                      participantRefs:
                        description: ParticipantRefs names the Users associated with
                          the plan.
                        items:
                          maxLength: 253
                          type: string
                        maxItems: 200
                        type: array
                        x-kubernetes-list-type: atomic
                      policies:
                        description: Policies lists the templates that say which writes
                          the plan forbids. Each template may be listed once.
                        items:
                          description: PlanPolicy is one template with its parameters.
                          properties:
                            params:
                              description: Params holds the parameters that the template
                                takes.
                              properties:
                                imagePatterns:
                                  description: |-
                                    ImagePatterns lists the images that block-image-types forbids.
                                    Each is a glob with * and ?, which must match the whole image reference.
                                  items:
                                    maxLength: 255
                                    minLength: 1
                                    type: string
                                  maxItems: 50
                                  type: array
                                  x-kubernetes-list-type: atomic
                                includeAutoscalers:
                                  description: IncludeAutoscalers makes block-replica-scaling
                                    also forbid scaling by autoscalers.
                                  type: boolean
                                tags:
                                  description: Tags lists the image tags that block-image-tags
                                    forbids. An image with no tag or digest counts
                                    as latest.
                                  items:
                                    maxLength: 128
                                    minLength: 1
                                    type: string
                                  maxItems: 50
                                  type: array
                                  x-kubernetes-list-type: atomic
                              type: object
                            templateID:
                              description: TemplateID names the template.
                              enum:
                              - block-create
                              - block-update
                              - block-delete
                              - block-image-types
                              - block-image-tags
                              - block-replica-scaling
                              - block-storage-changes
                              - block-config-secret-resource-changes
                              - block-workload-config-mount-changes
                              - block-operator-upgrades
                              - block-all
                              - block-exec
                              maxLength: 63
                              type: string
                          required:
                          - templateID
                          type: object
                        maxItems: 32
                        minItems: 1
                        type: array
                        x-kubernetes-list-type: atomic
                        x-kubernetes-validations:
                        - message: each template may be listed once
                          reason: FieldValueForbidden
                          rule: self.all(p, self.exists_one(q, q.templateID == p.templateID))
                      priority:
                        default: 0
                        description: Priority is for people to sort plans by, from
                          -100 to 100. Overlapping plans all apply, whatever their
                          priority.
                        format: int32
                        maximum: 100
                        minimum: -100
                        type: integer
                      quorum:
                        description: Quorum says who must approve the plan, and so
                          makes it need approval. Canceling it takes the same votes.
                        properties:
                          approvals:
                            description: Approvals is how many people must vote. It
                              defaults to the number of groups, or to one.
                            format: int32
                            maximum: 10
                            minimum: 1
                            type: integer
                          groups:
                            description: Groups are Kubernetes groups, of which each
                              must supply one vote. A person votes for only one of
                              them.
                            items:
                              maxLength: 253
                              minLength: 1
                              type: string
                            maxItems: 10
                            type: array
                            x-kubernetes-list-type: atomic
                        type: object
                      recurrence:
                        description: Recurrence gives the windows of a recurring plan.
                          One approval covers them all.
                        properties:
                          invert:
                            description: Invert makes the freeze apply outside the
                              windows, which then say when changes are allowed.
                            type: boolean
                          skip:
                            description: Skip lists dates in the time zone, such as
                              2026-12-25. A window that would open on one of them
                              is left out.
                            items:
                              maxLength: 32
                              type: string
                            maxItems: 400
                            type: array
                            x-kubernetes-list-type: atomic
                          timeZone:
                            description: TimeZone is an IANA name, such as Europe/Berlin
                              or UTC.
                            maxLength: 64
                            type: string
                          windows:
                            description: Windows lists the schedules on which the
                              freeze applies.
                            items:
                              description: RecurringWindow opens on a schedule, given
                                by cron or rrule. It closes after its duration, or
                                at its end.
                              properties:
                                cron:
                                  description: |-
                                    Cron says when the window opens, in the five fields of a CronJob schedule.
                                    For example, "0 16 * * FRI" is every Friday at 16:00.
                                  maxLength: 255
                                  type: string
                                duration:
                                  description: Duration is how long the window stays
                                    open, in elapsed time, such as 14d, 64h or 1h30m.
                                  maxLength: 32
                                  type: string
                                end:
                                  description: End is a time on the clock, such as
                                    "16:00" or "MON 08:00". The window closes when
                                    the clock next shows it.
                                  maxLength: 32
                                  type: string
                                rrule:
                                  description: |-
                                    RRule says when the window opens, as a recurrence rule of RFC 5545, such as FREQ=YEARLY;BYMONTH=11;BYDAY=4TH.
                                    The window opens at midnight unless the rule gives an hour.
                                  maxLength: 512
                                  type: string
                              type: object
                            maxItems: 20
                            minItems: 1
                            type: array
                            x-kubernetes-list-type: atomic
                        required:
                        - timeZone
                        - windows
                        type: object
                      scope:
                        description: Scope says which objects the plan covers.
                        properties:
                          applicationRefs:
                            description: ApplicationRefs names the Applications that
                              are covered. They need not exist yet.
                            items:
                              maxLength: 253
                              type: string
                            maxItems: 200
                            type: array
                            x-kubernetes-list-type: atomic
                          exclusions:
                            description: Exclusions takes objects out of the scope.
                            properties:
                              kinds:
                                description: Kinds lists the kinds to leave out of
                                  the scope. Spell them as in a manifest, such as
                                  ConfigMap.
                                items:
                                  maxLength: 63
                                  type: string
                                maxItems: 50
                                type: array
                                x-kubernetes-list-type: atomic
                              resources:
                                description: Resources are single objects to leave
                                  out of a scope of type applications.
                                items:
                                  description: ResourceRef names one namespaced object.
                                  properties:
                                    kind:
                                      description: Kind is spelt as in a manifest,
                                        such as ConfigMap.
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
                                maxItems: 200
                                type: array
                                x-kubernetes-list-type: atomic
                            type: object
                          namespaceSelector:
                            description: |-
                              NamespaceSelector adds the namespaces whose labels match, from their first write. An empty selector matches all.
                              It never matches Telark's own namespace or an excluded one. Until the plan ends, no namespace may drop out of it.
                            properties:
                              matchExpressions:
                                description: matchExpressions is a list of label selector
                                  requirements. The requirements are ANDed.
                                items:
                                  description: |-
                                    A label selector requirement is a selector that contains values, a key, and an operator that
                                    relates the key and values.
                                  properties:
                                    key:
                                      description: key is the label key that the selector
                                        applies to.
                                      type: string
                                    operator:
                                      description: |-
                                        operator represents a key's relationship to a set of values.
                                        Valid operators are In, NotIn, Exists and DoesNotExist.
                                      type: string
                                    values:
                                      description: |-
                                        values is an array of string values. If the operator is In or NotIn,
                                        the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                        the values array must be empty. This array is replaced during a strategic
                                        merge patch.
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  required:
                                  - key
                                  - operator
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                              matchLabels:
                                additionalProperties:
                                  type: string
                                description: |-
                                  matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                  map is equivalent to an element of matchExpressions, whose key field is "key", the
                                  operator is "In", and the values array contains only "value". The requirements are ANDed.
                                type: object
                            type: object
                            x-kubernetes-map-type: atomic
                          namespaces:
                            description: |-
                              Namespaces lists the namespaces in which the plan covers every object. They need not exist yet.
                              In a scope of type applications, it narrows the plan to the applications' objects in these namespaces.
                            items:
                              maxLength: 63
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                              type: string
                            maxItems: 500
                            type: array
                            x-kubernetes-list-type: atomic
                          type:
                            description: Type says whether the plan covers namespaces
                              or applications.
                            enum:
                            - applications
                            - namespaces
                            type: string
                        required:
                        - type
                        type: object
                        x-kubernetes-validations:
                        - fieldPath: .namespaces
                          message: a scope of type namespaces needs at least one namespace,
                            or a namespaceSelector
                          reason: FieldValueRequired
                          rule: self.type != 'namespaces' || has(self.namespaces)
                            && size(self.namespaces) > 0 || has(self.namespaceSelector)
                        - fieldPath: .namespaceSelector
                          message: only a scope of type namespaces has a selector;
                            to narrow a scope of applications, list its namespaces
                          reason: FieldValueForbidden
                          rule: self.type != 'applications' || !has(self.namespaceSelector)
                        - fieldPath: .applicationRefs
                          message: a scope of type applications needs at least one
                            application
                          reason: FieldValueRequired
                          rule: self.type != 'applications' || has(self.applicationRefs)
                            && size(self.applicationRefs) > 0
                        - fieldPath: .applicationRefs
                          message: only a scope of type applications lists applications
                          reason: FieldValueForbidden
                          rule: self.type != 'namespaces' || !has(self.applicationRefs)
                            || size(self.applicationRefs) == 0
                        - fieldPath: .exclusions.resources
                          message: only a scope of type applications excludes single
                            resources
                          reason: FieldValueForbidden
                          rule: self.type != 'namespaces' || !has(self.exclusions)
                            || !has(self.exclusions.resources) || size(self.exclusions.resources)
                            == 0
                      severity:
                        default: medium
                        description: Severity tells people how important the plan
                          is. It does not affect enforcement. It defaults to medium.
                        enum:
                        - low
                        - medium
                        - high
                        - critical
                        type: string
                      tagRefs:
                        description: TagRefs are the ids or the names of categories
                          whose scope is plan-tags. Letter case is ignored.
                        items:
                          maxLength: 253
                          type: string
                        maxItems: 20
                        type: array
                        x-kubernetes-list-type: atomic
                      ticket:
                        description: Ticket names the change request or the incident
                          in your own tracker. Changing it needs no approval.
                        maxLength: 200
                        type: string
                      timeMode:
                        description: |-
                          TimeMode is permanent, time_range or recurring. A time_range plan has one window, given in timeRange.
                          A recurring plan has the windows given in recurrence.
                        enum:
                        - permanent
                        - time_range
                        - recurring
                        type: string
                      timeRange:
                        description: |-
                          TimeRange is the window of a time_range plan.
                          For a recurring plan it is optional, and limits the period in which its windows apply.
                        properties:
                          endAt:
                            description: EndAt is a later time, written in the same
                              way.
                            maxLength: 35
                            pattern: ^\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)$
                            type: string
                          startAt:
                            description: StartAt is a time with Z or an offset, such
                              as 2026-12-24T18:00+01:00. Seconds are optional.
                            maxLength: 35
                            pattern: ^\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)$
                            type: string
                        required:
                        - endAt
                        - startAt
                        type: object
                        x-kubernetes-validations:
                        - fieldPath: .endAt
                          message: must be after startAt
                          rule: 'timestamp(self.startAt.substring(0, 10) + ''T'' +
                            self.startAt.substring(11, 16) + (self.startAt.charAt(16)
                            == '':'' ? self.startAt.substring(16) : '':00'' + self.startAt.substring(16)))
                            < timestamp(self.endAt.substring(0, 10) + ''T'' + self.endAt.substring(11,
                            16) + (self.endAt.charAt(16) == '':'' ? self.endAt.substring(16)
                            : '':00'' + self.endAt.substring(16)))'
                    required:
                    - mode
                    - policies
                    - scope
                    - timeMode
                    type: object
                    x-kubernetes-validations:
                    - fieldPath: .timeRange
                      message: timeMode time_range needs startAt and endAt
                      reason: FieldValueRequired
                      rule: '!has(self.timeMode) || self.timeMode != ''time_range''
                        || has(self.timeRange)'
                    - fieldPath: .timeRange
                      message: a permanent plan has no time range; remove it, or set
                        timeMode to time_range
                      reason: FieldValueForbidden
                      rule: '!has(self.timeMode) || self.timeMode != ''permanent''
                        || !has(self.timeRange)'
                    - fieldPath: .recurrence
                      message: timeMode recurring needs a timeZone and windows
                      reason: FieldValueRequired
                      rule: '!has(self.timeMode) || self.timeMode != ''recurring''
                        || has(self.recurrence)'
                    - fieldPath: .recurrence
                      message: only a recurring plan has a recurrence; remove it,
                        or set timeMode to recurring
                      reason: FieldValueForbidden
                      rule: '!has(self.timeMode) || self.timeMode == ''recurring''
                        || !has(self.recurrence)'
                  ballots:
                    description: Ballots has the votes for each decision that still
                      lacks its quorum.
                    items:
                      description: Ballot has the votes for a decision that needs
                        more of them.
                      properties:
                        alternativeGroups:
                          description: AlternativeGroups lists the groups whose vote
                            would help too, because a voter is also in a missing group.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        digest:
                          description: Digest is the digest of the spec that the votes
                            are about.
                          type: string
                        missing:
                          description: Missing is how many more people must vote,
                            at least.
                          format: int32
                          type: integer
                        missingGroups:
                          description: MissingGroups lists the groups that have yet
                            to supply a vote.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        motion:
                          description: Motion is what the votes are for.
                          enum:
                          - approve
                          - cancel
                          - end-window
                          type: string
                        votes:
                          description: Votes lists the votes so far, oldest first.
                          items:
                            description: Vote is one person's consent to a decision.
                            properties:
                              aliases:
                                description: Aliases lists the other names that they
                                  had.
                                items:
                                  type: string
                                type: array
                                x-kubernetes-list-type: atomic
                              at:
                                description: At is when they voted.
                                format: date-time
                                type: string
                              by:
                                description: By is who voted.
                                type: string
                              comment:
                                description: Comment is the comment or the reason
                                  that they gave.
                                type: string
                              groups:
                                description: Groups lists the groups of the quorum
                                  that they were in.
                                items:
                                  type: string
                                type: array
                                x-kubernetes-list-type: atomic
                            required:
                            - at
                            - by
                            type: object
                          type: array
                          x-kubernetes-list-type: atomic
                      required:
                      - digest
                      - motion
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  comment:
                    description: Comment is the comment that was given with the decision.
                    maxLength: 500
                    type: string
                  decidedAt:
                    description: DecidedAt is when the request was approved or rejected.
                    format: date-time
                    type: string
                  decidedBy:
                    description: DecidedBy is who approved or rejected the request.
                    type: string
                  digest:
                    description: Digest is a hash of the fields of the current spec
                      that an approval covers.
                    type: string
                  history:
                    description: History lists the latest requests and decisions,
                      oldest first.
                    items:
                      description: ApprovalEvent is one request or decision.
                      properties:
                        at:
                          description: At is the time of the request or the decision.
                          format: date-time
                          type: string
                        by:
                          description: By is who made the request or the decision.
                          type: string
                        comment:
                          description: Comment is the comment that was given with
                            the request or the decision.
                          maxLength: 500
                          type: string
                        event:
                          description: Event is what happened.
                          enum:
                          - requested
                          - voted
                          - approved
                          - rejected
                          type: string
                      required:
                      - at
                      - event
                      type: object
                    maxItems: 20
                    type: array
                    x-kubernetes-list-type: atomic
                  imported:
                    description: Imported is true if that approval was given in upstream
                      Telark. This one has not checked who gave it, or for what.
                    type: boolean
                  protected:
                    description: |-
                      Protected is true if approvedSpec needed approval when it was approved.
                      Every edit that changes the digest then needs approval too, and the plan cannot be deleted before it ends.
                    type: boolean
                  reactivatedBy:
                    description: ReactivatedBy lists who reactivated the plan since
                      its last approval. They cannot approve or reject it.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                  requestedAt:
                    description: RequestedAt is when approval was asked for.
                    format: date-time
                    type: string
                  requestedBy:
                    description: RequestedBy is the user whose write led to the request
                      for approval.
                    type: string
                  required:
                    description: Required is whether the current spec needs a second
                      person's approval.
                    type: boolean
                  state:
                    description: State is the state of the request to approve that
                      digest. It is empty if no approval was needed.
                    enum:
                    - pending
                    - approved
                    - rejected
                    type: string
                  votes:
                    description: Votes lists everyone who approved approvedSpec, if
                      that took a quorum. ApprovedBy is the last of them.
                    items:
                      description: Vote is one person's consent to a decision.
                      properties:
                        aliases:
                          description: Aliases lists the other names that they had.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        at:
                          description: At is when they voted.
                          format: date-time
                          type: string
                        by:
                          description: By is who voted.
                          type: string
                        comment:
                          description: Comment is the comment or the reason that they
                            gave.
                          type: string
                        groups:
                          description: Groups lists the groups of the quorum that
                            they were in.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                      required:
                      - at
                      - by
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              conditions:
                description: Conditions are Ready, Stalled, Approved, Active, PoliciesHealthy,
                  ScopeResolved, SelfHealing and ClockRunning.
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
              covered:
                description: |-
                  Covered lists every object that has been part of the plan's applications since the window opened.
                  It only grows, so that taking an object out of an application does not unfreeze it.
                items:
                  description: CoveredApplication lists the objects that a plan covers
                    for one application.
                  properties:
                    name:
                      description: Name is the application's name.
                      type: string
                    podLabels:
                      description: PodLabels has the labels of the application's pods.
                        The plan covers every object that selects them.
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
                    resources:
                      description: Resources are written as namespace/Kind/name.
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: atomic
                    serviceSelectors:
                      description: ServiceSelectors has the selectors of its Services.
                        The plan covers every pod and workload that they select.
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
                type: array
                x-kubernetes-list-type: atomic
              decisions:
                description: Decisions lists the latest decisions and votes, oldest
                  first. The journal has them all.
                items:
                  description: Decision is one person's write to a subresource of
                    a plan.
                  properties:
                    action:
                      description: Action is what the person decided, or voted for.
                      enum:
                      - approve
                      - reject
                      - cancel
                      - end-window
                      - reactivate
                      - grant
                      - break-glass
                      - revoke
                      type: string
                    at:
                      description: At is when they decided.
                      format: date-time
                      type: string
                    by:
                      description: By is who decided.
                      type: string
                    comment:
                      description: Comment is the comment or the reason that they
                        gave.
                      type: string
                    digest:
                      description: Digest is the digest of the spec that the decision
                        is about.
                      type: string
                    granted:
                      description: Granted is the exception that the decision granted.
                      properties:
                        application:
                          description: Application limits the exception to one application.
                          type: string
                        appliedAt:
                          description: AppliedAt is when the controllers first confirmed
                            that the plan does not block the user or group.
                          format: date-time
                          type: string
                        breakGlass:
                          description: BreakGlass is true if the user granted the
                            exception to themselves, as the plan's breakGlass allows.
                          type: boolean
                        endedAt:
                          description: EndedAt is when the controllers confirmed that
                            the exception had stopped applying.
                          format: date-time
                          type: string
                        expiresAt:
                          description: ExpiresAt is when the exception expires.
                          format: date-time
                          type: string
                        grantedAt:
                          description: GrantedAt is when the exception was granted.
                          format: date-time
                          type: string
                        grantedBy:
                          description: GrantedBy is who granted the exception.
                          type: string
                        group:
                          description: Group is the Kubernetes group whose members
                            may write. It is empty if the exception is for a user.
                          type: string
                        id:
                          description: ID identifies the exception in its plan.
                          type: string
                        namespace:
                          description: Namespace limits the exception to one namespace.
                          type: string
                        objects:
                          description: |-
                            Objects lists that application's objects at the time of the grant, as namespace/Kind/name.
                            It is cleared when the exception has ended.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        reason:
                          description: Reason is why the exception was granted.
                          type: string
                        revokeReason:
                          description: RevokeReason is why the exception was ended
                            early.
                          type: string
                        revokedBy:
                          description: RevokedBy is who ended the exception early,
                            by revoking it or by canceling the plan.
                          type: string
                        ticket:
                          description: Ticket names the change request or the incident
                            in your own tracker.
                          type: string
                        user:
                          description: User is the Kubernetes user who may write.
                            It is empty if the exception is for a group.
                          type: string
                      required:
                      - expiresAt
                      - grantedAt
                      - grantedBy
                      - id
                      - reason
                      type: object
                    missingVotes:
                      description: MissingVotes is set for a vote that did not complete
                        its quorum. It is how many more people had to vote.
                      format: int32
                      type: integer
                    number:
                      description: Number counts the plan's decisions, starting at
                        1.
                      format: int64
                      type: integer
                    revoked:
                      description: Revoked lists the ids of the exceptions that the
                        decision ended.
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: atomic
                  required:
                  - action
                  - at
                  - by
                  - number
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              endedWindow:
                description: EndedWindow is the latest window that approvers ended
                  early.
                properties:
                  at:
                    description: At is when the window was ended.
                    format: date-time
                    type: string
                  by:
                    description: By is who ended it.
                    type: string
                  reason:
                    description: Reason is why they ended it.
                    type: string
                  until:
                    description: Until is when it would have closed.
                    format: date-time
                    type: string
                required:
                - at
                - by
                - until
                type: object
              enforced:
                description: Enforced lists the latest periods in which the freeze
                  was confirmed to be in effect, oldest first.
                items:
                  description: Period is a stretch of time.
                  properties:
                    from:
                      description: From is when the period began.
                      format: date-time
                      type: string
                    until:
                      description: Until is when the period ended. It is unset while
                        the period lasts.
                      format: date-time
                      type: string
                  required:
                  - from
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              exceptions:
                description: Exceptions lists the current exceptions and the latest
                  ones that have ended, oldest first.
                items:
                  description: Exception is a temporary permission for one user or
                    group to write despite one plan.
                  properties:
                    application:
                      description: Application limits the exception to one application.
                      type: string
                    appliedAt:
                      description: AppliedAt is when the controllers first confirmed
                        that the plan does not block the user or group.
                      format: date-time
                      type: string
                    breakGlass:
                      description: BreakGlass is true if the user granted the exception
                        to themselves, as the plan's breakGlass allows.
                      type: boolean
                    endedAt:
                      description: EndedAt is when the controllers confirmed that
                        the exception had stopped applying.
                      format: date-time
                      type: string
                    expiresAt:
                      description: ExpiresAt is when the exception expires.
                      format: date-time
                      type: string
                    grantedAt:
                      description: GrantedAt is when the exception was granted.
                      format: date-time
                      type: string
                    grantedBy:
                      description: GrantedBy is who granted the exception.
                      type: string
                    group:
                      description: Group is the Kubernetes group whose members may
                        write. It is empty if the exception is for a user.
                      type: string
                    id:
                      description: ID identifies the exception in its plan.
                      type: string
                    namespace:
                      description: Namespace limits the exception to one namespace.
                      type: string
                    objects:
                      description: |-
                        Objects lists that application's objects at the time of the grant, as namespace/Kind/name.
                        It is cleared when the exception has ended.
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: atomic
                    reason:
                      description: Reason is why the exception was granted.
                      type: string
                    revokeReason:
                      description: RevokeReason is why the exception was ended early.
                      type: string
                    revokedBy:
                      description: RevokedBy is who ended the exception early, by
                        revoking it or by canceling the plan.
                      type: string
                    ticket:
                      description: Ticket names the change request or the incident
                        in your own tracker.
                      type: string
                    user:
                      description: User is the Kubernetes user who may write. It is
                        empty if the exception is for a group.
                      type: string
                  required:
                  - expiresAt
                  - grantedAt
                  - grantedBy
                  - id
                  - reason
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              health:
                description: Health sums up healthDetail. It is unknown while the
                  plan has no policies.
                enum:
                - unknown
                - healthy
                - drifted
                - degraded
                type: string
              healthCheckedAt:
                description: HealthCheckedAt is when the value of health last changed.
                format: date-time
                type: string
              healthDetail:
                description: HealthDetail has an entry for each admission policy.
                items:
                  description: PolicyHealth is the state of one admission policy.
                  properties:
                    failureAction:
                      description: FailureAction is Enforce or Audit.
                      type: string
                    namespace:
                      description: Namespace is the namespace that the policy covers.
                        It is set only if the policy covers exactly one.
                      type: string
                    policyName:
                      description: PolicyName is the name of the ValidatingAdmissionPolicy
                        and of its binding, or of Kyverno's ValidatingPolicy.
                      type: string
                    present:
                      description: Present is whether the policy and its binding exist
                        as Telark rendered them.
                      type: boolean
                    purpose:
                      description: Purpose is what the policy is for.
                      enum:
                      - freeze
                      - standby
                      - labels
                      type: string
                    ready:
                      description: Ready is whether a dry-run request has shown that
                        kube-apiserver applies the policy.
                      type: boolean
                  required:
                  - policyName
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              mode:
                description: Mode is the mode of the approved spec. An edit that needs
                  approval does not change it until it is approved.
                enum:
                - audit
                - enforce
                type: string
              namespaces:
                description: |-
                  Namespaces lists the first 500 namespaces that a plan for applications or with a selector reaches,
                  or would reach if it were active.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              observedGeneration:
                description: |-
                  ObservedGeneration is the metadata.generation that this status describes.
                  It is -1 until the controllers first process the plan.
                format: int64
                type: integer
              phase:
                description: Phase is the stage of the plan's lifecycle.
                enum:
                - draft
                - pending_approval
                - scheduled
                - active
                - terminated
                - canceled
                - failed
                type: string
              reason:
                description: Reason explains the phase in a sentence.
                type: string
              renderedPolicies:
                description: RenderedPolicies names the plan's admission policies.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              rollbacks:
                description: Rollbacks lists the latest rollbacks that were allowed
                  although the plan forbids their writes.
                items:
                  description: PlanRollback is a rollback that was allowed although
                    a plan forbids its writes.
                  properties:
                    application:
                      description: Application is the name of the application that
                        was rolled back.
                      type: string
                    at:
                      description: At is when the rollback was requested.
                      format: date-time
                      type: string
                    by:
                      description: By is who requested the rollback.
                      type: string
                    id:
                      description: ID identifies the rollback in that application's
                        status.
                      type: string
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              selection:
                description: Selection is what the approved spec's namespaceSelector
                  covers.
                properties:
                  departed:
                    description: Departed lists those of them that no longer match.
                      The plan covers them until its window ends.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                  excluded:
                    description: 'Excluded lists the namespaces that no selector reaches:
                      Telark''s own, and the TelarkConfig''s excludedNamespaces.'
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                  namespaces:
                    description: Namespaces lists the namespaces that have matched,
                      and that the plan covers.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                  selector:
                    description: Selector is that selector as text.
                    type: string
                  unlessApproved:
                    description: |-
                      UnlessApproved is a label selector for the namespaces that require approval. It is set while nobody has approved
                      the plan, which then covers no further namespace of that sort.
                    type: string
                type: object
              startedAt:
                description: StartedAt is when the plan last became active.
                format: date-time
                type: string
              startedBy:
                description: StartedBy is who approved the plan. If the plan needed
                  no approval, it is who last edited it.
                type: string
              tampering:
                description: Tampering lists the latest edits and deletions of the
                  plan's admission policies that the controllers repaired.
                items:
                  description: Tampering is an edit or deletion of an admission policy
                    or its binding, which the controllers repaired.
                  properties:
                    finding:
                      description: Finding is what had been done to the policy or
                        its binding.
                      type: string
                    policyName:
                      description: PolicyName is the name of the policy.
                      type: string
                    repairedAt:
                      description: RepairedAt is when the controllers repaired the
                        policy or its binding.
                      format: date-time
                      type: string
                  required:
                  - finding
                  - policyName
                  - repairedAt
                  type: object
                maxItems: 20
                type: array
                x-kubernetes-list-type: atomic
              terminatedAt:
                description: TerminatedAt is when the plan ended or was canceled.
                format: date-time
                type: string
              terminatedBy:
                description: TerminatedBy is who canceled the plan, or "system" when
                  its window ended.
                type: string
              window:
                description: Window is the window of the approved spec. For a recurring
                  plan, it is the current or the next window.
                properties:
                  endAt:
                    description: EndAt is when the window closes.
                    format: date-time
                    type: string
                  reportID:
                    description: ReportID identifies the window's report.
                    type: string
                  startAt:
                    description: StartAt is when the window opens.
                    format: date-time
                    type: string
                  summary:
                    description: Summary is the window as text, for display.
                    type: string
                type: object
            type: object
        required:
        - spec
        type: object
        x-kubernetes-validations:
        - message: metadata.name may not be more than 63 characters, since it becomes
            a label
          rule: size(self.metadata.name) <= 63
    served: true
    storage: true
    subresources:
      status: {}
