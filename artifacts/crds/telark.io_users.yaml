---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.22.0
  name: users.telark.io
spec:
  group: telark.io
  names:
    categories:
    - telark
    kind: User
    listKind: UserList
    plural: users
    shortNames:
    - tuser
    singular: user
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.username
      name: Username
      type: string
    - jsonPath: .spec.email
      name: Email
      type: string
    - jsonPath: .spec.status.phase
      name: Phase
      type: string
    - jsonPath: .spec.roleRefs
      name: Roles
      priority: 1
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: User is a person who can have Telark's access roles.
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
            description: Spec holds the profile, the roles and the groups.
            properties:
              avatar:
                description: Avatar is free-form data that Telark stores for a dashboard.
                x-kubernetes-preserve-unknown-fields: true
              bootstrap:
                description: Bootstrap marks an admin who is named in the chart's
                  values. It cannot be set through the API.
                type: boolean
              creationDate:
                description: CreationDate is when the object was created. The server
                  sets it.
                type: string
              email:
                description: Email is the user's email address.
                type: string
              fullname:
                description: Fullname is the name shown to people.
                type: string
              groupRefs:
                description: GroupRefs names the user's Groups.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              identities:
                description: Identities are the user's accounts with identity providers.
                items:
                  description: Identity is an account with an identity provider.
                  properties:
                    issuer:
                      description: Issuer is the provider's issuer URL.
                      type: string
                    provider:
                      description: Provider names the provider.
                      type: string
                    subject:
                      description: Subject is the provider's name for the user.
                      type: string
                  required:
                  - provider
                  - subject
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              lastUpdateDate:
                description: LastUpdateDate is when the spec last changed. The server
                  sets it.
                type: string
              roleRefs:
                description: RoleRefs names the AccessRoles that the user holds directly.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              settings:
                description: Settings is free-form data that Telark stores for a dashboard.
                x-kubernetes-preserve-unknown-fields: true
              status:
                default: {}
                description: Status says whether the user is active. Roles grant nothing
                  to a user who is not.
                properties:
                  lastLoginAt:
                    description: LastLoginAt is when the user last signed in.
                    type: string
                  phase:
                    default: active
                    description: Phase defaults to active.
                    enum:
                    - active
                    - inactive
                    - suspended
                    type: string
                type: object
              username:
                description: Username may contain letters, digits, _ and -.
                maxLength: 50
                pattern: ^[A-Za-z0-9_-]+$
                type: string
            required:
            - username
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources: {}
