---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    helm.sh/resource-policy: keep
    controller-gen.kubebuilder.io/version: v0.22.0
  name: capabilities.naftiko.io
spec:
  group: naftiko.io
  names:
    kind: Capability
    listKind: CapabilityList
    plural: capabilities
    shortNames:
    - cap
    singular: capability
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.label
      name: Label
      type: string
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .status.endpoint
      name: Endpoint
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.tier
      name: Tier
      priority: 1
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Status
      priority: 1
      type: string
    name: v1alpha3
    schema:
      openAPIV3Schema:
        description: Capability is an ikanos spec to run as a service.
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
            description: Spec is either an ikanos spec (ikanos, info, capability,
              binds and any other field) or a specRef.
            properties:
              specRef:
                description: SpecRef names a ConfigMap that holds the ikanos spec.
                properties:
                  configMap:
                    description: ConfigMap is the ConfigMap's name.
                    type: string
                  key:
                    description: Key defaults to capability.yaml.
                    type: string
                required:
                - configMap
                type: object
            type: object
            x-kubernetes-preserve-unknown-fields: true
          status:
            default:
              observedGeneration: -1
            description: Status is written by the operator.
            properties:
              conditions:
                description: Conditions are Ready and Stalled. Ready is true once
                  the pods have rolled out.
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
              endpoint:
                description: Endpoint is the in-cluster URL of the first port that
                  is not a control port.
                type: string
              label:
                description: Label is the spec's info.display, or else the Capability's
                  name.
                type: string
              observedGeneration:
                description: ObservedGeneration is the generation that this status
                  describes.
                format: int64
                type: integer
              phase:
                description: |-
                  Phase is Running once the objects that the operator creates match the spec.
                  It is Failed while the operator cannot make them match.
                enum:
                - Running
                - Failed
                type: string
              tier:
                description: Tier is the name of the CapabilityClass or the built-in
                  tier in use, after any fallback.
                type: string
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    helm.sh/resource-policy: keep
    controller-gen.kubebuilder.io/version: v0.22.0
  name: capabilityclasses.naftiko.io
spec:
  group: naftiko.io
  names:
    kind: CapabilityClass
    listKind: CapabilityClassList
    plural: capabilityclasses
    shortNames:
    - capclass
    singular: capabilityclass
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.resources.requests.cpu
      name: CPU
      type: string
    - jsonPath: .spec.resources.requests.memory
      name: Memory
      type: string
    - jsonPath: .spec.hpa.minReplicas
      name: Min
      type: integer
    - jsonPath: .spec.hpa.maxReplicas
      name: Max
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha3
    schema:
      openAPIV3Schema:
        description: |-
          CapabilityClass defines a tier: a set of resource, autoscaling and resilience settings.
          A Capability selects one with the label naftiko.io/tier.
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
            description: |-
              Spec has the tier's settings.
              A section that it leaves out comes from the built-in tier of the same name, or from standard if there is none.
            properties:
              hpa:
                description: HPA bounds the number of pods.
                properties:
                  maxReplicas:
                    description: MaxReplicas is the most pods.
                    format: int32
                    type: integer
                  minReplicas:
                    description: MinReplicas is the fewest pods.
                    format: int32
                    minimum: 1
                    type: integer
                  targetCPUUtilizationPercentage:
                    description: TargetCPUUtilizationPercentage is the share of the
                      requested CPU to aim for. It defaults to 80.
                    format: int32
                    minimum: 1
                    type: integer
                required:
                - maxReplicas
                - minReplicas
                type: object
                x-kubernetes-validations:
                - message: minReplicas must not exceed maxReplicas
                  rule: self.minReplicas <= self.maxReplicas
              resilience:
                description: Resilience applies to each upstream API that a Capability
                  consumes. An ikanos spec calls those namespaces.
                properties:
                  bulkhead:
                    description: Bulkhead limits the number of concurrent calls.
                    properties:
                      maxConcurrentCalls:
                        description: MaxConcurrentCalls is the maximum number of concurrent
                          calls.
                        format: int32
                        minimum: 1
                        type: integer
                      maxWaitDuration:
                        description: MaxWaitDuration is how long a call over that
                          limit waits for its turn.
                        pattern: ^[0-9]{1,9}(ms|s|m|h)$
                        type: string
                    required:
                    - maxConcurrentCalls
                    - maxWaitDuration
                    type: object
                  circuitBreaker:
                    description: CircuitBreaker stops calls to an upstream that keeps
                      failing.
                    properties:
                      failureRateThreshold:
                        description: FailureRateThreshold is the percentage of failed
                          calls that opens the breaker.
                        format: int32
                        maximum: 100
                        minimum: 1
                        type: integer
                      permittedNumberOfCallsInHalfOpenState:
                        description: PermittedNumberOfCallsInHalfOpenState is how
                          many trial calls the breaker allows after that wait.
                        format: int32
                        minimum: 1
                        type: integer
                      slidingWindowSize:
                        description: SlidingWindowSize is the number of calls over
                          which the failure rate is measured.
                        format: int32
                        minimum: 1
                        type: integer
                      waitDurationInOpenState:
                        description: WaitDurationInOpenState is how long the breaker
                          stays open.
                        pattern: ^[0-9]{1,9}(ms|s|m|h)$
                        type: string
                    required:
                    - failureRateThreshold
                    - permittedNumberOfCallsInHalfOpenState
                    - slidingWindowSize
                    - waitDurationInOpenState
                    type: object
                  rateLimiter:
                    description: RateLimiter limits the calls in a period.
                    properties:
                      limitForPeriod:
                        description: LimitForPeriod is how many calls each period
                          allows.
                        format: int32
                        minimum: 1
                        type: integer
                      limitRefreshPeriod:
                        description: LimitRefreshPeriod is the length of the period.
                        pattern: ^[0-9]{1,9}(ms|s|m|h)$
                        type: string
                    required:
                    - limitForPeriod
                    - limitRefreshPeriod
                    type: object
                  retry:
                    description: Retry repeats a call that failed.
                    properties:
                      maxAttempts:
                        description: MaxAttempts is the maximum number of attempts,
                          including the first.
                        format: int32
                        minimum: 1
                        type: integer
                      waitDuration:
                        description: WaitDuration is the pause between two attempts.
                        pattern: ^[0-9]{1,9}(ms|s|m|h)$
                        type: string
                    required:
                    - maxAttempts
                    - waitDuration
                    type: object
                type: object
              resources:
                description: Resources are the requests and limits of each pod.
                properties:
                  limits:
                    additionalProperties:
                      anyOf:
                      - type: integer
                      - type: string
                      pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                      x-kubernetes-int-or-string: true
                    description: Limits are the most that a pod may use.
                    type: object
                  requests:
                    additionalProperties:
                      anyOf:
                      - type: integer
                      - type: string
                      pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                      x-kubernetes-int-or-string: true
                    description: Requests should include cpu, because the autoscaler
                      measures usage against it.
                    type: object
                type: object
            type: object
        type: object
    served: true
    storage: true
    subresources: {}
