# Generated from the chart by hack/olm. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.22.0
  name: categories.telark.io
spec:
  group: telark.io
  names:
    categories:
    - telark
    kind: Category
    listKind: CategoryList
    plural: categories
    shortNames:
    - tcat
    singular: category
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Category lists the environments, tags and other categories. There
          is one, named categories.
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
            description: Spec lists the categories.
            properties:
              categories:
                description: Categories lists the categories. The built-in ones exist
                  even if the list leaves them out.
                items:
                  description: CategoryItem is one category.
                  properties:
                    creationDate:
                      description: CreationDate is when the category was added.
                      type: string
                    id:
                      description: ID starts with cat-. It defaults to cat-SCOPE-NAME,
                        in lower case and with - between words.
                      maxLength: 253
                      pattern: ^cat-.+$
                      type: string
                    name:
                      description: Name must be unique in its scope, ignoring letter
                        case.
                      maxLength: 253
                      type: string
                    scope:
                      description: Scope is what the category classifies.
                      enum:
                      - groups
                      - roles
                      - plan-environments
                      - plan-tags
                      type: string
                    type:
                      description: Type is custom if left out.
                      enum:
                      - built-in
                      - custom
                      type: string
                  required:
                  - name
                  - scope
                  type: object
                maxItems: 1000
                type: array
                x-kubernetes-list-type: atomic
            type: object
        type: object
        x-kubernetes-validations:
        - message: 'metadata.name must be categories: one object lists them all'
          rule: self.metadata.name == 'categories'
    served: true
    storage: true
    subresources: {}
