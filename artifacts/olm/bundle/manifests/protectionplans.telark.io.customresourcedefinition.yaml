# Generated from the chart by hack/olm. Do not edit.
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
        description: 'ProtectionPlan is a change freeze: policy templates bound to
          a scope and a time window.'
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
              allowRollback:
                description: AllowRollback lets applications be rolled back though
                  the policies forbid it. The plan records each time.
                type: boolean
              approvalMode:
                description: |-
                  ApprovalMode set to required asks for a second person's approval even where no rule does.
                  Production always needs approval; status.approval.required has the outcome.
                enum:
                - automatic
                - required
                type: string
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
                description: EnvironmentRef is the id, or the name in any letter case,
                  of a plan-environments category.
                maxLength: 253
                type: string
              exemptions:
                description: Exemptions lists who the plan lets through.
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
                description: Mode is enforce, which refuses what the policies forbid,
                  or audit, which warns and lets it pass.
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
                description: Policies says what the plan refuses. Each template may
                  be listed once.
                items:
                  description: PlanPolicy is one template with its parameters.
                  properties:
                    params:
                      description: Params holds the parameters that the template takes.
                      properties:
                        imagePatterns:
                          description: ImagePatterns, for block-image-types, are globs
                            with * and ? that match a whole image reference.
                          items:
                            maxLength: 255
                            minLength: 1
                            type: string
                          maxItems: 50
                          type: array
                          x-kubernetes-list-type: atomic
                        includeAutoscalers:
                          description: IncludeAutoscalers, for block-replica-scaling,
                            stops autoscalers too.
                          type: boolean
                        tags:
                          description: Tags, for block-image-tags, are the tags to
                            refuse. An image with no tag or digest has the tag latest.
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
                description: Priority orders plans for people, from -100 to 100. Plans
                  that overlap all apply.
                format: int32
                maximum: 100
                minimum: -100
                type: integer
              recurrence:
                description: Recurrence gives the windows of a recurring plan. One
                  approval covers them all.
                properties:
                  timeZone:
                    description: TimeZone is an IANA name, such as Europe/Berlin or
                      UTC.
                    maxLength: 64
                    type: string
                  windows:
                    description: Windows lists when the plan holds.
                    items:
                      description: RecurringWindow opens on a schedule, and stays
                        open for a duration.
                      properties:
                        cron:
                          description: 'Cron says when it opens, with the five fields
                            of a CronJob: "0 16 * * FRI" is every Friday at 16:00.'
                          maxLength: 255
                          type: string
                        duration:
                          description: Duration is the time that passes until it closes,
                            such as 64h or 1h30m.
                          maxLength: 32
                          type: string
                      required:
                      - cron
                      - duration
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
                        description: Kinds are left out whole. They are spelt as in
                          a manifest, such as ConfigMap.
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
                  namespaces:
                    description: Namespaces are covered whole. They need not exist
                      yet.
                    items:
                      maxLength: 63
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                      type: string
                    maxItems: 500
                    type: array
                    x-kubernetes-list-type: atomic
                  type:
                    description: Type says which of the two lists makes the scope.
                    enum:
                    - applications
                    - namespaces
                    type: string
                required:
                - type
                type: object
                x-kubernetes-validations:
                - fieldPath: .namespaces
                  message: a scope of type namespaces needs at least one namespace
                  reason: FieldValueRequired
                  rule: self.type != 'namespaces' || has(self.namespaces) && size(self.namespaces)
                    > 0
                - fieldPath: .applicationRefs
                  message: a scope of type applications needs at least one application
                  reason: FieldValueRequired
                  rule: self.type != 'applications' || has(self.applicationRefs) &&
                    size(self.applicationRefs) > 0
                - fieldPath: .namespaces
                  message: only a scope of type namespaces lists namespaces
                  reason: FieldValueForbidden
                  rule: self.type != 'applications' || !has(self.namespaces) || size(self.namespaces)
                    == 0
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
                description: Severity ranks the plan for people; it does not affect
                  enforcement. It defaults to medium.
                enum:
                - low
                - medium
                - high
                - critical
                type: string
              tagRefs:
                description: TagRefs are the ids, or the names in any letter case,
                  of plan-tags categories.
                items:
                  maxLength: 253
                  type: string
                maxItems: 20
                type: array
                x-kubernetes-list-type: atomic
              timeMode:
                description: TimeMode is permanent, time_range for a plan that holds
                  during timeRange, or recurring.
                enum:
                - permanent
                - time_range
                - recurring
                type: string
              timeRange:
                description: TimeRange is the window of a time_range plan. For a recurring
                  plan it is optional, and bounds the windows.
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
            description: Status holds the decisions made on the plan and how its enforcement
              stands.
            properties:
              approval:
                description: Approval holds the request for approval, its outcome
                  and the spec in force.
                properties:
                  approvedAt:
                    description: ApprovedAt is when they did.
                    format: date-time
                    type: string
                  approvedBy:
                    description: ApprovedBy is who approved that spec. It is empty
                      where nobody had to.
                    type: string
                  approvedGeneration:
                    description: ApprovedGeneration is the last generation that a
                      person approved. Later editors cannot decide.
                    format: int64
                    type: integer
                  approvedSpec:
                    description: 'ApprovedSpec is the spec in force: the last that
                      was approved, or that needed no approval.'
                    properties:
                      allowRollback:
                        description: AllowRollback lets applications be rolled back
                          though the policies forbid it. The plan records each time.
                        type: boolean
                      approvalMode:
                        description: |-
                          ApprovalMode set to required asks for a second person's approval even where no rule does.
                          Production always needs approval; status.approval.required has the outcome.
                        enum:
                        - automatic
                        - required
                        type: string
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
                        description: EnvironmentRef is the id, or the name in any
                          letter case, of a plan-environments category.
                        maxLength: 253
                        type: string
                      exemptions:
                        description: Exemptions lists who the plan lets through.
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
                        description: Mode is enforce, which refuses what the policies
                          forbid, or audit, which warns and lets it pass.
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
                        description: Policies says what the plan refuses. Each template
                          may be listed once.
                        items:
                          description: PlanPolicy is one template with its parameters.
                          properties:
                            params:
                              description: Params holds the parameters that the template
                                takes.
                              properties:
                                imagePatterns:
                                  description: ImagePatterns, for block-image-types,
                                    are globs with * and ? that match a whole image
                                    reference.
                                  items:
                                    maxLength: 255
                                    minLength: 1
                                    type: string
                                  maxItems: 50
                                  type: array
                                  x-kubernetes-list-type: atomic
                                includeAutoscalers:
                                  description: IncludeAutoscalers, for block-replica-scaling,
                                    stops autoscalers too.
                                  type: boolean
                                tags:
                                  description: Tags, for block-image-tags, are the
                                    tags to refuse. An image with no tag or digest
                                    has the tag latest.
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
                        description: Priority orders plans for people, from -100 to
                          100. Plans that overlap all apply.
                        format: int32
                        maximum: 100
                        minimum: -100
                        type: integer
                      recurrence:
                        description: Recurrence gives the windows of a recurring plan.
                          One approval covers them all.
                        properties:
                          timeZone:
                            description: TimeZone is an IANA name, such as Europe/Berlin
                              or UTC.
                            maxLength: 64
                            type: string
                          windows:
                            description: Windows lists when the plan holds.
                            items:
                              description: RecurringWindow opens on a schedule, and
                                stays open for a duration.
                              properties:
                                cron:
                                  description: 'Cron says when it opens, with the
                                    five fields of a CronJob: "0 16 * * FRI" is every
                                    Friday at 16:00.'
                                  maxLength: 255
                                  type: string
                                duration:
                                  description: Duration is the time that passes until
                                    it closes, such as 64h or 1h30m.
                                  maxLength: 32
                                  type: string
                              required:
                              - cron
                              - duration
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
                                description: Kinds are left out whole. They are spelt
                                  as in a manifest, such as ConfigMap.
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
                          namespaces:
                            description: Namespaces are covered whole. They need not
                              exist yet.
                            items:
                              maxLength: 63
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                              type: string
                            maxItems: 500
                            type: array
                            x-kubernetes-list-type: atomic
                          type:
                            description: Type says which of the two lists makes the
                              scope.
                            enum:
                            - applications
                            - namespaces
                            type: string
                        required:
                        - type
                        type: object
                        x-kubernetes-validations:
                        - fieldPath: .namespaces
                          message: a scope of type namespaces needs at least one namespace
                          reason: FieldValueRequired
                          rule: self.type != 'namespaces' || has(self.namespaces)
                            && size(self.namespaces) > 0
                        - fieldPath: .applicationRefs
                          message: a scope of type applications needs at least one
                            application
                          reason: FieldValueRequired
                          rule: self.type != 'applications' || has(self.applicationRefs)
                            && size(self.applicationRefs) > 0
                        - fieldPath: .namespaces
                          message: only a scope of type namespaces lists namespaces
                          reason: FieldValueForbidden
                          rule: self.type != 'applications' || !has(self.namespaces)
                            || size(self.namespaces) == 0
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
                        description: Severity ranks the plan for people; it does not
                          affect enforcement. It defaults to medium.
                        enum:
                        - low
                        - medium
                        - high
                        - critical
                        type: string
                      tagRefs:
                        description: TagRefs are the ids, or the names in any letter
                          case, of plan-tags categories.
                        items:
                          maxLength: 253
                          type: string
                        maxItems: 20
                        type: array
                        x-kubernetes-list-type: atomic
                      timeMode:
                        description: TimeMode is permanent, time_range for a plan
                          that holds during timeRange, or recurring.
                        enum:
                        - permanent
                        - time_range
                        - recurring
                        type: string
                      timeRange:
                        description: TimeRange is the window of a time_range plan.
                          For a recurring plan it is optional, and bounds the windows.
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
                  comment:
                    description: Comment is what they said.
                    maxLength: 500
                    type: string
                  decidedAt:
                    description: DecidedAt is when they did.
                    format: date-time
                    type: string
                  decidedBy:
                    description: DecidedBy is who approved or rejected the request.
                    type: string
                  digest:
                    description: Digest identifies the material part of the spec as
                      it stands.
                    type: string
                  history:
                    description: History lists the latest requests and decisions,
                      oldest first.
                    items:
                      description: ApprovalEvent is one request or decision.
                      properties:
                        at:
                          description: At is when.
                          format: date-time
                          type: string
                        by:
                          description: By is who did it.
                          type: string
                        comment:
                          description: Comment is what they said.
                          maxLength: 500
                          type: string
                        event:
                          description: Event is what happened.
                          enum:
                          - requested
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
                  protected:
                    description: |-
                      Protected is true when the spec in force needed approval when it was approved.
                      Every material edit then needs approval too, and the plan cannot be deleted before it ends.
                    type: boolean
                  reactivatedBy:
                    description: ReactivatedBy lists who reactivated the plan since
                      its last approval. They cannot decide.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                  requestedAt:
                    description: RequestedAt is when approval was asked for.
                    format: date-time
                    type: string
                  requestedBy:
                    description: RequestedBy is whose write asked for approval.
                    type: string
                  required:
                    description: Required is whether the spec as it stands needs a
                      second person's approval.
                    type: boolean
                  state:
                    description: State is how the request for that digest stands.
                      It is empty where none was needed.
                    enum:
                    - pending
                    - approved
                    - rejected
                    type: string
                type: object
              conditions:
                description: Conditions are Ready, Stalled, Approved, Active, PoliciesHealthy
                  and ScopeResolved.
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
                  Covered lists all that the plan's applications have held since its window opened.
                  It only grows, so that taking an object out of an application does not unfreeze it.
                items:
                  description: CoveredApplication lists the objects that a plan covers
                    for one application.
                  properties:
                    name:
                      description: Name is the application's name.
                      type: string
                    resources:
                      description: Resources are written as namespace/Kind/name.
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: atomic
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              enforced:
                description: Enforced lists the latest periods in which the policies
                  were seen in effect, oldest first.
                items:
                  description: Period is a stretch of time.
                  properties:
                    from:
                      description: From is when it began.
                      format: date-time
                      type: string
                    until:
                      description: Until is when it ended, if it has.
                      format: date-time
                      type: string
                  required:
                  - from
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              exceptions:
                description: Exceptions lists who may pass the plan for a while, and
                  the latest who could, oldest first.
                items:
                  description: Exception lets a user or a group through one plan for
                    a while.
                  properties:
                    appliedAt:
                      description: AppliedAt is when the cluster was first seen not
                        to hold the plan against its holder.
                      format: date-time
                      type: string
                    endedAt:
                      description: EndedAt is when the cluster was seen to do so no
                        longer.
                      format: date-time
                      type: string
                    expiresAt:
                      description: ExpiresAt is when it ends by itself.
                      format: date-time
                      type: string
                    grantedAt:
                      description: GrantedAt is when they did.
                      format: date-time
                      type: string
                    grantedBy:
                      description: GrantedBy is who granted it.
                      type: string
                    group:
                      description: Group is the Kubernetes group whose members pass.
                      type: string
                    id:
                      description: ID identifies the exception in its plan.
                      type: string
                    reason:
                      description: Reason is why it was granted.
                      type: string
                    revokeReason:
                      description: RevokeReason is why they did.
                      type: string
                    revokedBy:
                      description: RevokedBy is who ended it early, also by canceling
                        the plan.
                      type: string
                    user:
                      description: User is the Kubernetes user who passes, unless
                        a group does.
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
                description: HealthCheckedAt is when a check last found the health
                  changed.
                format: date-time
                type: string
              healthDetail:
                description: HealthDetail has an entry for each admission policy.
                items:
                  description: PolicyHealth is how one admission policy stands.
                  properties:
                    failureAction:
                      description: FailureAction is Enforce or Audit.
                      type: string
                    namespace:
                      description: Namespace is the namespace that the policy covers,
                        where it covers just one.
                      type: string
                    policyName:
                      description: PolicyName is the name of the ValidatingAdmissionPolicy
                        and of its binding.
                      type: string
                    present:
                      description: Present is whether the policy and its binding exist
                        as rendered.
                      type: boolean
                    ready:
                      description: Ready is whether a probe has shown the cluster
                        applying the policy.
                      type: boolean
                  required:
                  - policyName
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              mode:
                description: Mode is the mode of the spec in force, which an edit
                  does not change until it is approved.
                enum:
                - audit
                - enforce
                type: string
              observedGeneration:
                description: ObservedGeneration is the generation that this status
                  describes, or -1 before the first.
                format: int64
                type: integer
              phase:
                description: Phase is where the plan is in its life.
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
                description: Rollbacks lists the latest rollbacks that went ahead
                  though the policies forbid them.
                items:
                  description: PlanRollback is a rollback that went ahead though a
                    plan forbids its writes.
                  properties:
                    application:
                      description: Application is what was rolled back.
                      type: string
                    at:
                      description: At is when they asked.
                      format: date-time
                      type: string
                    by:
                      description: By is who asked for it.
                      type: string
                    id:
                      description: ID identifies the rollback in that application's
                        status.
                      type: string
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              startedAt:
                description: StartedAt is when the plan last became active.
                format: date-time
                type: string
              startedBy:
                description: StartedBy is the approver or, where none was needed,
                  the last editor.
                type: string
              tampering:
                description: Tampering lists the latest edits and deletions of the
                  plan's policies that were repaired.
                items:
                  description: Tampering is one repair of an admission policy.
                  properties:
                    finding:
                      description: Finding is what had been done to the policy or
                        its binding.
                      type: string
                    policyName:
                      description: PolicyName is the name of the policy.
                      type: string
                    repairedAt:
                      description: RepairedAt is when it was put right.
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
                description: 'Window is the window of the spec in force: for a recurring
                  plan, the current or the next one.'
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
                    description: Summary is the window as people read it.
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
