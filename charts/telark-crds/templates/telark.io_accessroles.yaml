---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    helm.sh/resource-policy: keep
    controller-gen.kubebuilder.io/version: v0.22.0
  name: accessroles.telark.io
spec:
  group: telark.io
  names:
    categories:
    - telark
    kind: AccessRole
    listKind: AccessRoleList
    plural: accessroles
    shortNames:
    - trole
    singular: accessrole
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.name
      name: Title
      type: string
    - jsonPath: .spec.type
      name: Type
      type: string
    - jsonPath: .spec.status
      name: Status
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: AccessRole grants a level of access to groups of Telark's kinds,
          called scopes. It can also deny single actions.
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
            description: Spec says what the role grants.
            properties:
              categoryRef:
                description: CategoryRef names a category whose scope is "roles".
                type: string
              createdBy:
                description: CreatedBy is who created the object. The server sets
                  it.
                type: string
              creationDate:
                description: CreationDate is when the object was created. The server
                  sets it.
                type: string
              deletedAt:
                description: DeletedAt is when the status became Deleted. The server
                  sets it.
                type: string
              deprecatedAt:
                description: DeprecatedAt is when the status became Deprecated. The
                  server sets it.
                type: string
              description:
                description: Description says what the role is for.
                type: string
              lastUpdateDate:
                description: LastUpdateDate is when the spec last changed. The server
                  sets it.
                type: string
              lastUpdatedBy:
                description: LastUpdatedBy is who last changed the spec. The server
                  sets it.
                type: string
              name:
                description: Name is the name shown to people. It defaults to the
                  object's name.
                type: string
              priority:
                description: Priority is for people to sort roles by. It does not
                  affect access.
                format: int32
                type: integer
              protection:
                description: Protection limits what may be done to the role itself.
                properties:
                  lockCategory:
                    description: LockCategory keeps categoryRef from being changed.
                    type: boolean
                  lockName:
                    description: LockName keeps the name from being changed.
                    type: boolean
                  preventDeletion:
                    description: PreventDeletion keeps the role from being deleted.
                    type: boolean
                  preventModification:
                    description: PreventModification keeps the role from being changed.
                    type: boolean
                  preventScopeChanges:
                    description: PreventScopeChanges keeps scopesAndPermissions from
                      being changed.
                    type: boolean
                  softDelete:
                    description: SoftDelete makes the first delete request only set
                      the status to Deleted. A second one removes the role.
                    type: boolean
                type: object
              scopesAndPermissions:
                description: ScopesAndPermissions lists what the role grants and denies.
                items:
                  description: ScopePermission grants a level of access to one scope.
                  properties:
                    level:
                      description: Level is the level of access that the role grants
                        in the scope.
                      enum:
                      - ReadOnly
                      - Contributor
                      - Owner
                      - Admin
                      type: string
                    rules:
                      description: Rules deny single actions, each written as scope.action.deny.
                      items:
                        pattern: ^[A-Za-z-]+\.[A-Za-z]+\.deny$
                        type: string
                      type: array
                      x-kubernetes-list-type: atomic
                    scope:
                      description: Scope is a group of Telark's kinds, such as protection-plans.
                        ALL means every scope.
                      enum:
                      - applications
                      - protection-plans
                      - users
                      - groups
                      - roles
                      - settings
                      - insights
                      - ALL
                      type: string
                  required:
                  - level
                  - scope
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              status:
                default: Active
                description: Status defaults to Active.
                enum:
                - Active
                - Inactive
                - Deprecated
                - Deleted
                type: string
              type:
                default: custom
                description: Type defaults to custom. Built-in roles cannot be created
                  or changed.
                enum:
                - built-in
                - custom
                type: string
              validity:
                description: Validity says how long the role is valid. Without it
                  the role is permanent.
                properties:
                  autoRevoke:
                    description: AutoRevoke makes the controllers remove the role
                      from Users and Groups when it expires.
                    type: boolean
                  durationHours:
                    description: |-
                      DurationHours is how long a temporary role lasts from its creation.
                      If expiresAt is also set, the role ends at the earlier time.
                    format: int32
                    minimum: 0
                    type: integer
                  expiresAt:
                    description: ExpiresAt is when a temporary role ends.
                    type: string
                  type:
                    description: Type is permanent if left out.
                    enum:
                    - permanent
                    - temporary
                    - sessionBased
                    type: string
                type: object
              version:
                description: Version is the author's own version of the role.
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources: {}
