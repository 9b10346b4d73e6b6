# Generated from the chart by hack/olm. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.22.0
  name: groups.telark.io
spec:
  group: telark.io
  names:
    categories:
    - telark
    kind: Group
    listKind: GroupList
    plural: groups
    shortNames:
    - tgroup
    singular: group
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.name
      name: Title
      type: string
    - jsonPath: .spec.roleRefs
      name: Roles
      type: string
    - jsonPath: .spec.userRefs
      name: Members
      priority: 1
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Group is a set of users and the roles that they inherit.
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
            description: Spec holds the members and their roles.
            properties:
              categoryRef:
                description: CategoryRef names a category whose scope is "groups".
                type: string
              createdBy:
                description: CreatedBy is who created the object. The server sets
                  it.
                type: string
              creationDate:
                description: CreationDate is when the object was created. The server
                  sets it.
                type: string
              description:
                description: Description says what the group is for.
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
              roleRefs:
                description: RoleRefs names the AccessRoles that the members inherit.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              userRefs:
                description: UserRefs names the Users who are members.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
            type: object
        type: object
    served: true
    storage: true
    subresources: {}
