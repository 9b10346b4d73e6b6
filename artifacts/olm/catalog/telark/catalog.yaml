# Generated from the chart by hack/olm. Do not edit.
defaultChannel: candidate
description: Change freezes that live in Git, that a second person approves, and that
  the cluster enforces.
name: telark
schema: olm.package
---
entries:
- name: telark.v0.2.0
  skipRange: <0.2.0
name: candidate
package: telark
schema: olm.channel
---
image: localhost/telark/bundle:0.2.0
name: telark.v0.2.0
package: telark
properties:
- type: olm.package
  value:
    packageName: telark
    version: 0.2.0
- type: olm.gvk
  value:
    group: telark.io
    kind: AccessRole
    version: v1alpha1
- type: olm.gvk
  value:
    group: telark.io
    kind: Application
    version: v1alpha1
- type: olm.gvk
  value:
    group: telark.io
    kind: Category
    version: v1alpha1
- type: olm.gvk
  value:
    group: telark.io
    kind: Group
    version: v1alpha1
- type: olm.gvk
  value:
    group: telark.io
    kind: Passkey
    version: v1alpha1
- type: olm.gvk
  value:
    group: telark.io
    kind: ProtectionPlan
    version: v1alpha1
- type: olm.gvk
  value:
    group: telark.io
    kind: Session
    version: v1alpha1
- type: olm.gvk
  value:
    group: telark.io
    kind: TelarkConfig
    version: v1alpha1
- type: olm.gvk
  value:
    group: telark.io
    kind: User
    version: v1alpha1
- type: olm.csv.metadata
  value:
    annotations:
      alm-examples: |-
        [
          {
            "apiVersion": "telark.io/v1alpha1",
            "kind": "ProtectionPlan",
            "metadata": {
              "name": "holiday"
            },
            "spec": {
              "description": "No releases while the shop is at its busiest.",
              "environmentRef": "Production",
              "mode": "enforce",
              "policies": [
                {
                  "templateID": "block-all"
                }
              ],
              "scope": {
                "namespaces": [
                  "shop"
                ],
                "type": "namespaces"
              },
              "timeMode": "permanent"
            }
          },
          {
            "apiVersion": "telark.io/v1alpha1",
            "kind": "User",
            "metadata": {
              "name": "dana"
            },
            "spec": {
              "email": "dana@example.com",
              "roleRefs": [
                "r-00000-0000-0004"
              ],
              "username": "dana"
            }
          },
          {
            "apiVersion": "telark.io/v1alpha1",
            "kind": "Group",
            "metadata": {
              "name": "release-team"
            },
            "spec": {
              "roleRefs": [
                "planner"
              ],
              "userRefs": [
                "dana"
              ]
            }
          },
          {
            "apiVersion": "telark.io/v1alpha1",
            "kind": "AccessRole",
            "metadata": {
              "name": "planner"
            },
            "spec": {
              "scopesAndPermissions": [
                {
                  "level": "Owner",
                  "rules": [
                    "protection-plans.approveprotectionplan.deny"
                  ],
                  "scope": "protection-plans"
                }
              ]
            }
          }
        ]
      capabilities: Basic Install
      categories: Security,Integration & Delivery
      containerImage: localhost/telark/controllers:0.2.0
      description: Change freezes that live in Git, that a second person approves,
        and that the cluster enforces.
      olm.skipRange: <0.2.0
      operatorframework.io/suggested-namespace: telark
    crdDescriptions:
      owned:
      - description: AccessRole grants a level of access to groups of Telark's kinds,
          called scopes. It can also deny single actions.
        displayName: Access Role
        kind: AccessRole
        name: accessroles.telark.io
        version: v1alpha1
      - description: Application is a group of workloads with the objects that they
          use. Telark discovers it.
        displayName: Application
        kind: Application
        name: applications.telark.io
        version: v1alpha1
      - description: Category lists the environments, tags and other categories. There
          is one, named categories.
        displayName: Category
        kind: Category
        name: categories.telark.io
        version: v1alpha1
      - description: Group is a set of users and the roles that they inherit.
        displayName: Group
        kind: Group
        name: groups.telark.io
        version: v1alpha1
      - description: Passkey records a WebAuthn credential. Only Telark's API server
          creates one.
        displayName: Passkey
        kind: Passkey
        name: passkeys.telark.io
        version: v1alpha1
      - description: ProtectionPlan is a change freeze. It says which writes to forbid,
          where and when.
        displayName: Protection Plan
        kind: ProtectionPlan
        name: protectionplans.telark.io
        version: v1alpha1
      - description: Session records a sign-in. It is named session-<SHA-256 of its
          token>, so the token is never stored. Only Telark's API server creates one.
        displayName: Session
        kind: Session
        name: sessions.telark.io
        version: v1alpha1
      - description: TelarkConfig holds the settings for the whole cluster. There
          is one, named default.
        displayName: Telark Config
        kind: TelarkConfig
        name: telarkconfigs.telark.io
        version: v1alpha1
      - description: User is a person who can have Telark's access roles.
        displayName: User
        kind: User
        name: users.telark.io
        version: v1alpha1
    description: |
      A change freeze, called a *protection plan*, is a YAML file that can live in Git. A second person
      approves it, and then the cluster itself refuses what it forbids, even while Telark is down. Every
      change to an application is classified, attributed and can be rolled back.

      Write Telark's objects with `apiVersion: telark.io/v1beta1`, also where an example says `v1alpha1`.
      That is the version in which they are stored, and only Telark may write it.

      A cluster can have one install. Uninstalling lifts every freeze, and keeps plans and history.
    displayName: Telark
    installModes:
    - supported: true
      type: OwnNamespace
    - supported: false
      type: SingleNamespace
    - supported: false
      type: MultiNamespace
    - supported: false
      type: AllNamespaces
    keywords:
    - change freeze
    - admission policy
    - gitops
    - rollback
    maturity: alpha
    minKubeVersion: 1.33.0
    provider:
      name: Telark
relatedImages:
- image: localhost/telark/bundle:0.2.0
  name: bundle
- image: localhost/telark/apiserver:0.2.0
  name: apiserver
- image: localhost/telark/controllers:0.2.0
  name: controllers
schema: olm.bundle
