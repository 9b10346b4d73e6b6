# Generated from the chart by hack/olm. Do not edit.
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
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
    description: Change freezes that live in Git, that a second person approves, and
      that the cluster enforces.
    olm.skipRange: <0.2.0
    operatorframework.io/suggested-namespace: telark
  name: telark.v0.2.0
spec:
  apiservicedefinitions: {}
  cleanup:
    enabled: false
  customresourcedefinitions:
    owned:
    - description: AccessRole grants a level of access to groups of Telark's kinds,
        called scopes. It can also deny single actions.
      displayName: Access Role
      kind: AccessRole
      name: accessroles.telark.io
      specDescriptors:
      - description: CategoryRef names a category whose scope is "roles".
        displayName: Category Ref
        path: categoryRef
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: CreatedBy is who created the object. The server sets it.
        displayName: Created By
        path: createdBy
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: CreationDate is when the object was created. The server sets
          it.
        displayName: Creation Date
        path: creationDate
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: DeletedAt is when the status became Deleted. The server sets
          it.
        displayName: Deleted At
        path: deletedAt
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: DeprecatedAt is when the status became Deprecated. The server
          sets it.
        displayName: Deprecated At
        path: deprecatedAt
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Description says what the role is for.
        displayName: Description
        path: description
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: LastUpdateDate is when the spec last changed. The server sets
          it.
        displayName: Last Update Date
        path: lastUpdateDate
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: LastUpdatedBy is who last changed the spec. The server sets it.
        displayName: Last Updated By
        path: lastUpdatedBy
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Name is the name shown to people. It defaults to the object's
          name.
        displayName: Name
        path: name
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Priority is for people to sort roles by. It does not affect access.
        displayName: Priority
        path: priority
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
      - description: Protection limits what may be done to the role itself.
        displayName: Protection
        path: protection
      - description: ScopesAndPermissions lists what the role grants and denies.
        displayName: Scopes And Permissions
        path: scopesAndPermissions
      - description: Status defaults to Active.
        displayName: Status
        path: status
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:Active
        - urn:alm:descriptor:com.tectonic.ui:select:Inactive
        - urn:alm:descriptor:com.tectonic.ui:select:Deprecated
        - urn:alm:descriptor:com.tectonic.ui:select:Deleted
      - description: Type defaults to custom. Built-in roles cannot be created or
          changed.
        displayName: Type
        path: type
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:built-in
        - urn:alm:descriptor:com.tectonic.ui:select:custom
      - description: Validity says how long the role is valid. Without it the role
          is permanent.
        displayName: Validity
        path: validity
      - description: Version is the author's own version of the role.
        displayName: Version
        path: version
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      version: v1alpha1
    - description: Application is a group of workloads with the objects that they
        use. Telark discovers it.
      displayName: Application
      kind: Application
      name: applications.telark.io
      specDescriptors:
      - description: Description says what the application does.
        displayName: Description
        path: description
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: DisplayName is the name shown to people.
        displayName: Display Name
        path: displayName
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Managed says which tool deploys the application. Discovery sets
          it.
        displayName: Managed
        path: managed
      - description: Name comes from the labels of the workloads, or else from a workload's
          name. Discovery sets it.
        displayName: Name
        path: name
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      statusDescriptors:
      - description: AbsentSince is when the application's last workload disappeared.
          Telark keeps the Application for a while after that.
        displayName: Absent Since
        path: absentSince
      - description: Conditions say whether the application is found and fully recorded.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: ConfigMapRefs names the ConfigMaps that its workloads use.
        displayName: Config Map Refs
        path: configMapRefs
      - description: Connections describes how objects outside the application can
          affect it.
        displayName: Connections
        path: connections
      - description: CreatedAt is when the application was first discovered.
        displayName: Created At
        path: createdAt
      - description: EnvVarKeys lists the names of its environment variables.
        displayName: Env Var Keys
        path: envVarKeys
      - description: Fingerprints has a hash of each object's last recorded manifest,
          keyed by namespace/Kind/name. The controllers compare them to find changes,
          including those made while the controllers were down.
        displayName: Fingerprints
        path: fingerprints
      - description: Health compares the application's ready replicas with its desired
          replicas.
        displayName: Health
        path: health
      - description: History lists its latest changes.
        displayName: History
        path: history
      - description: Hold is set while Telark stops Flux or Argo CD from overwriting
          objects that a rollback restored.
        displayName: Hold
        path: hold
      - description: Images lists the images of its containers.
        displayName: Images
        path: images
      - description: IngressRules lists its Ingresses' rules as host:path:service.
        displayName: Ingress Rules
        path: ingressRules
      - description: Insights has the application's incidents and recommendations.
          At v1beta1, only the subresource insights shows them.
        displayName: Insights
        path: insights
      - description: Installations has an entry for each namespace and release, including
          those that were deleted recently.
        displayName: Installations
        path: installations
      - description: InventoryVersion says which kinds and fields the fingerprints
          cover. It rises when Telark learns to track more.
        displayName: Inventory Version
        path: inventoryVersion
      - description: LastForceSync is the latest forced rediscovery.
        displayName: Last Force Sync
        path: lastForceSync
      - description: LastUpdated is when discovery last changed this status.
        displayName: Last Updated
        path: lastUpdated
      - description: Metrics has counts of the application's changes, and the resource
          usage of its workloads.
        displayName: Metrics
        path: metrics
      - description: Namespaces lists where the application runs.
        displayName: Namespaces
        path: namespaces
      - description: ObservedGeneration is the metadata.generation that this status
          describes. It is -1 until the controllers first process the object.
        displayName: Observed Generation
        path: observedGeneration
      - description: Ports lists the ports of its containers and Services.
        displayName: Ports
        path: ports
      - description: ResourceCount is the total number of the application's objects.
        displayName: Resource Count
        path: resourceCount
      - description: ResourceSummary counts the application's objects by kind.
        displayName: Resource Summary
        path: resourceSummary
      - description: Resources lists the application's objects.
        displayName: Resources
        path: resources
      - description: Rollbacks lists the latest rollbacks, oldest first.
        displayName: Rollbacks
        path: rollbacks
      - description: SecretRefs names the Secrets that its workloads use.
        displayName: Secret Refs
        path: secretRefs
      - description: ServiceMappings lists its Services' ports as type:protocol:port:targetPort.
        displayName: Service Mappings
        path: serviceMappings
      - description: Snapshots lists the snapshots that are kept, oldest first.
        displayName: Snapshots
        path: snapshots
      version: v1alpha1
    - description: Category lists the environments, tags and other categories. There
        is one, named categories.
      displayName: Category
      kind: Category
      name: categories.telark.io
      specDescriptors:
      - description: Categories lists the categories. The built-in ones exist even
          if the list leaves them out.
        displayName: Categories
        path: categories
      version: v1alpha1
    - description: Group is a set of users and the roles that they inherit.
      displayName: Group
      kind: Group
      name: groups.telark.io
      specDescriptors:
      - description: CategoryRef names a category whose scope is "groups".
        displayName: Category Ref
        path: categoryRef
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: CreatedBy is who created the object. The server sets it.
        displayName: Created By
        path: createdBy
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: CreationDate is when the object was created. The server sets
          it.
        displayName: Creation Date
        path: creationDate
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Description says what the group is for.
        displayName: Description
        path: description
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: LastUpdateDate is when the spec last changed. The server sets
          it.
        displayName: Last Update Date
        path: lastUpdateDate
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: LastUpdatedBy is who last changed the spec. The server sets it.
        displayName: Last Updated By
        path: lastUpdatedBy
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Name is the name shown to people. It defaults to the object's
          name.
        displayName: Name
        path: name
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: RoleRefs names the AccessRoles that the members inherit.
        displayName: Role Refs
        path: roleRefs
      - description: UserRefs names the Users who are members.
        displayName: User Refs
        path: userRefs
      version: v1alpha1
    - description: Passkey records a WebAuthn credential. Only Telark's API server
        creates one.
      displayName: Passkey
      kind: Passkey
      name: passkeys.telark.io
      specDescriptors:
      - description: BackupEligible is whether the credential can be backed up.
        displayName: Backup Eligible
        path: backupEligible
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: BackupState is whether the credential is backed up.
        displayName: Backup State
        path: backupState
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: CreationTimestamp is when the credential was registered.
        displayName: Creation Timestamp
        path: creationTimestamp
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: CredentialID is the authenticator's id for the credential.
        displayName: Credential Id
        path: credentialId
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: DeviceName is the name that the user gave the authenticator.
        displayName: Device Name
        path: deviceName
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: DeviceType is the kind of authenticator.
        displayName: Device Type
        path: deviceType
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:platform
        - urn:alm:descriptor:com.tectonic.ui:select:cross-platform
      - description: LastUsedTimestamp is when the credential was last used to sign
          in.
        displayName: Last Used Timestamp
        path: lastUsedTimestamp
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: PublicKey verifies the credential's signatures.
        displayName: Public Key
        path: publicKey
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: UserID names the User.
        displayName: User Id
        path: userId
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      version: v1alpha1
    - description: ProtectionPlan is a change freeze. It says which writes to forbid,
        where and when.
      displayName: Protection Plan
      kind: ProtectionPlan
      name: protectionplans.telark.io
      specDescriptors:
      - description: Allow lists the repairs that anyone may make during the freeze.
          Telark records each one.
        displayName: Allow
        path: allow
      - description: AllowRollback has the same effect as rollback in allow.
        displayName: Allow Rollback
        path: allowRollback
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: ApprovalMode can be set to required, so that the plan needs a
          second person's approval even if nothing else requires it. A plan for the
          Production environment always needs approval. See status.approval.required
          for whether this plan needs it.
        displayName: Approval Mode
        path: approvalMode
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:automatic
        - urn:alm:descriptor:com.tectonic.ui:select:required
      - description: BreakGlass names the people who may let themselves through in
          one namespace, without a second person.
        displayName: Break Glass
        path: breakGlass
      - description: CreatedAt is when the plan was created. The server sets it.
        displayName: Created At
        path: createdAt
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: CreatedBy is who created the plan. The server sets it.
        displayName: Created By
        path: createdBy
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Description says why the plan exists.
        displayName: Description
        path: description
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: EnvironmentRef is the id or the name of a category whose scope
          is plan-environments. Letter case is ignored.
        displayName: Environment Ref
        path: environmentRef
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Exemptions lists who may write during the freeze.
        displayName: Exemptions
        path: exemptions
      - description: LastUpdatedAt is when the spec last changed. The server sets
          it.
        displayName: Last Updated At
        path: lastUpdatedAt
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: LastUpdatedBy is who last changed the spec. The server sets it.
        displayName: Last Updated By
        path: lastUpdatedBy
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Mode is enforce or audit. In enforce mode a forbidden write is
          refused. In audit mode it is allowed, with a warning.
        displayName: Mode
        path: mode
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:audit
        - urn:alm:descriptor:com.tectonic.ui:select:enforce
      - description: Name is the name shown to people. It defaults to the object's
          name.
        displayName: Name
        path: name
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: ParticipantRefs names the Users associated with the plan.
        displayName: Participant Refs
        path: participantRefs
      - description: Policies lists the templates that say which writes the plan forbids.
          Each template may be listed once.
        displayName: Policies
        path: policies
      - description: Priority is for people to sort plans by, from -100 to 100. Overlapping
          plans all apply, whatever their priority.
        displayName: Priority
        path: priority
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
      - description: Quorum says who must approve the plan, and so makes it need approval.
          Canceling it takes the same votes.
        displayName: Quorum
        path: quorum
      - description: Recurrence gives the windows of a recurring plan. One approval
          covers them all.
        displayName: Recurrence
        path: recurrence
      - description: Scope says which objects the plan covers.
        displayName: Scope
        path: scope
      - description: Severity tells people how important the plan is. It does not
          affect enforcement. It defaults to medium.
        displayName: Severity
        path: severity
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:low
        - urn:alm:descriptor:com.tectonic.ui:select:medium
        - urn:alm:descriptor:com.tectonic.ui:select:high
        - urn:alm:descriptor:com.tectonic.ui:select:critical
      - description: TagRefs are the ids or the names of categories whose scope is
          plan-tags. Letter case is ignored.
        displayName: Tag Refs
        path: tagRefs
      - description: Ticket names the change request or the incident in your own tracker.
          Changing it needs no approval.
        displayName: Ticket
        path: ticket
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: TimeMode is permanent, time_range or recurring. A time_range
          plan has one window, given in timeRange. A recurring plan has the windows
          given in recurrence.
        displayName: Time Mode
        path: timeMode
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:permanent
        - urn:alm:descriptor:com.tectonic.ui:select:time_range
        - urn:alm:descriptor:com.tectonic.ui:select:recurring
      - description: TimeRange is the window of a time_range plan. For a recurring
          plan it is optional, and limits the period in which its windows apply.
        displayName: Time Range
        path: timeRange
      statusDescriptors:
      - description: Absences lists the latest periods of an open window in which
          the scope named something that did not exist.
        displayName: Absences
        path: absences
      - description: Approval has the latest request for approval, its outcome and
          the approved spec.
        displayName: Approval
        path: approval
      - description: Conditions are Ready, Stalled, Approved, Active, PoliciesHealthy,
          ScopeResolved, SelfHealing and ClockRunning.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: Covered lists every object that has been part of the plan's applications
          since the window opened. It only grows, so that taking an object out of
          an application does not unfreeze it.
        displayName: Covered
        path: covered
      - description: Decisions lists the latest decisions and votes, oldest first.
          The journal has them all.
        displayName: Decisions
        path: decisions
      - description: EndedWindow is the latest window that approvers ended early.
        displayName: Ended Window
        path: endedWindow
      - description: Enforced lists the latest periods in which the freeze was confirmed
          to be in effect, oldest first.
        displayName: Enforced
        path: enforced
      - description: Exceptions lists the current exceptions and the latest ones that
          have ended, oldest first.
        displayName: Exceptions
        path: exceptions
      - description: Health sums up healthDetail. It is unknown while the plan has
          no policies.
        displayName: Health
        path: health
      - description: HealthCheckedAt is when the value of health last changed.
        displayName: Health Checked At
        path: healthCheckedAt
      - description: HealthDetail has an entry for each admission policy.
        displayName: Health Detail
        path: healthDetail
      - description: Mode is the mode of the approved spec. An edit that needs approval
          does not change it until it is approved.
        displayName: Mode
        path: mode
      - description: Namespaces lists the first 500 namespaces that a plan for applications
          or with a selector reaches, or would reach if it were active.
        displayName: Namespaces
        path: namespaces
      - description: ObservedGeneration is the metadata.generation that this status
          describes. It is -1 until the controllers first process the plan.
        displayName: Observed Generation
        path: observedGeneration
      - description: Phase is the stage of the plan's lifecycle.
        displayName: Phase
        path: phase
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase
      - description: Reason explains the phase in a sentence.
        displayName: Reason
        path: reason
      - description: RenderedPolicies names the plan's admission policies.
        displayName: Rendered Policies
        path: renderedPolicies
      - description: Rollbacks lists the latest rollbacks that were allowed although
          the plan forbids their writes.
        displayName: Rollbacks
        path: rollbacks
      - description: Selection is what the approved spec's namespaceSelector covers.
        displayName: Selection
        path: selection
      - description: StartedAt is when the plan last became active.
        displayName: Started At
        path: startedAt
      - description: StartedBy is who approved the plan. If the plan needed no approval,
          it is who last edited it.
        displayName: Started By
        path: startedBy
      - description: Tampering lists the latest edits and deletions of the plan's
          admission policies that the controllers repaired.
        displayName: Tampering
        path: tampering
      - description: TerminatedAt is when the plan ended or was canceled.
        displayName: Terminated At
        path: terminatedAt
      - description: TerminatedBy is who canceled the plan, or "system" when its window
          ended.
        displayName: Terminated By
        path: terminatedBy
      - description: Window is the window of the approved spec. For a recurring plan,
          it is the current or the next window.
        displayName: Window
        path: window
      version: v1alpha1
    - description: Session records a sign-in. It is named session-<SHA-256 of its
        token>, so the token is never stored. Only Telark's API server creates one.
      displayName: Session
      kind: Session
      name: sessions.telark.io
      specDescriptors:
      - description: CreatedTimestamp is when the user signed in.
        displayName: Created Timestamp
        path: createdTimestamp
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: DeviceMetadata describes the user's device.
        displayName: Device Metadata
        path: deviceMetadata
      - description: ExpiresTimestamp is when the session ends.
        displayName: Expires Timestamp
        path: expiresTimestamp
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: IPAddress is where the user signed in from.
        displayName: Ip Address
        path: ipAddress
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: UserID names the User.
        displayName: User Id
        path: userId
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      version: v1alpha1
    - description: TelarkConfig holds the settings for the whole cluster. There is
        one, named default.
      displayName: Telark Config
      kind: TelarkConfig
      name: telarkconfigs.telark.io
      specDescriptors:
      - description: AI configures the language model that may reword insights.
        displayName: Ai
        path: ai
      - description: 'ExcludedNamespaces lists the namespaces that discovery ignores
          and that no plan may name. It defaults to these four: default, kube-system,
          kube-public and kube-node-lease.'
        displayName: Excluded Namespaces
        path: excludedNamespaces
      - description: OIDC configures sign-in to the shared console.
        displayName: Oidc
        path: oidc
      - description: Snapshots configures how many snapshots are kept.
        displayName: Snapshots
        path: snapshots
      - description: UserSettings are for the console.
        displayName: User Settings
        path: userSettings
      statusDescriptors:
      - description: Cluster describes the cluster that Telark runs in.
        displayName: Cluster
        path: cluster
      - description: Exemptions lists the exemptions from every plan that the chart's
          values set. Clients read it to work out whether a plan forbids a write.
        displayName: Exemptions
        path: exemptions
      version: v1alpha1
    - description: User is a person who can have Telark's access roles.
      displayName: User
      kind: User
      name: users.telark.io
      specDescriptors:
      - description: Avatar is free-form data that Telark stores for a dashboard.
        displayName: Avatar
        path: avatar
      - description: Bootstrap marks an admin who is named in the chart's values.
          It cannot be set through the API.
        displayName: Bootstrap
        path: bootstrap
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: CreationDate is when the object was created. The server sets
          it.
        displayName: Creation Date
        path: creationDate
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Email is the user's email address.
        displayName: Email
        path: email
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Fullname is the name shown to people.
        displayName: Fullname
        path: fullname
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: GroupRefs names the user's Groups.
        displayName: Group Refs
        path: groupRefs
      - description: Identities are the user's accounts with identity providers.
        displayName: Identities
        path: identities
      - description: LastUpdateDate is when the spec last changed. The server sets
          it.
        displayName: Last Update Date
        path: lastUpdateDate
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: RoleRefs names the AccessRoles that the user holds directly.
        displayName: Role Refs
        path: roleRefs
      - description: Settings is free-form data that Telark stores for a dashboard.
        displayName: Settings
        path: settings
      - description: Status says whether the user is active. Roles grant nothing to
          a user who is not.
        displayName: Status
        path: status
      - description: Username may contain letters, digits, _ and -.
        displayName: Username
        path: username
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      version: v1alpha1
  description: |
    A change freeze, called a *protection plan*, is a YAML file that can live in Git. A second person
    approves it, and then the cluster itself refuses what it forbids, even while Telark is down. Every
    change to an application is classified, attributed and can be rolled back.

    Write Telark's objects with `apiVersion: telark.io/v1beta1`, also where an example says `v1alpha1`.
    That is the version in which they are stored, and only Telark may write it.

    A cluster can have one install. Uninstalling lifts every freeze, and keeps plans and history.
  displayName: Telark
  install:
    spec:
      clusterPermissions:
      - rules:
        - apiGroups:
          - telark.io
          resources:
          - accessroles
          - applications
          - categories
          - groups
          - passkeys
          - protectionplans
          - sessions
          - telarkconfigs
          - users
          verbs:
          - get
          - list
          - watch
          - create
          - update
          - delete
        - apiGroups:
          - telark.io
          resources:
          - applications/status
          - protectionplans/status
          verbs:
          - update
        - apiGroups:
          - ""
          resources:
          - namespaces
          verbs:
          - get
          - list
          - watch
        - apiGroups:
          - admissionregistration.k8s.io
          resources:
          - mutatingwebhookconfigurations
          - validatingwebhookconfigurations
          verbs:
          - list
          - watch
        - apiGroups:
          - rbac.authorization.k8s.io
          resources:
          - clusterrolebindings
          verbs:
          - list
          - watch
        - apiGroups:
          - flowcontrol.apiserver.k8s.io
          resources:
          - flowschemas
          - prioritylevelconfigurations
          verbs:
          - list
          - watch
        - apiGroups:
          - apiregistration.k8s.io
          resourceNames:
          - v1beta1.telark.io
          resources:
          - apiservices
          verbs:
          - get
          - patch
        - apiGroups:
          - ""
          resources:
          - pods
          verbs:
          - get
          - list
        - apiGroups:
          - rbac.authorization.k8s.io
          resources:
          - clusterroles
          - rolebindings
          - roles
          verbs:
          - list
        - apiGroups:
          - helm.toolkit.fluxcd.io
          resources:
          - helmreleases
          verbs:
          - list
        - apiGroups:
          - ""
          resources:
          - persistentvolumeclaims
          verbs:
          - get
        - apiGroups:
          - batch
          resources:
          - jobs
          verbs:
          - get
        - apiGroups:
          - ""
          resources:
          - configmaps
          - secrets
          - serviceaccounts
          - services
          verbs:
          - get
        - apiGroups:
          - apps
          resources:
          - daemonsets
          - deployments
          - statefulsets
          verbs:
          - get
        - apiGroups:
          - batch
          resources:
          - cronjobs
          verbs:
          - get
        - apiGroups:
          - networking.k8s.io
          resources:
          - ingresses
          - networkpolicies
          verbs:
          - get
        - apiGroups:
          - gateway.networking.k8s.io
          resources:
          - grpcroutes
          - httproutes
          - tcproutes
          - tlsroutes
          - udproutes
          verbs:
          - get
        - apiGroups:
          - policy
          resources:
          - poddisruptionbudgets
          verbs:
          - get
        - apiGroups:
          - autoscaling
          resources:
          - horizontalpodautoscalers
          verbs:
          - get
        - apiGroups:
          - autoscaling.k8s.io
          resources:
          - verticalpodautoscalers
          verbs:
          - get
        - apiGroups:
          - rbac.authorization.k8s.io
          resources:
          - rolebindings
          - roles
          verbs:
          - get
        - apiGroups:
          - ""
          resources:
          - persistentvolumeclaims
          verbs:
          - list
        - apiGroups:
          - apps
          resources:
          - daemonsets
          - deployments
          - statefulsets
          verbs:
          - list
        - apiGroups:
          - batch
          resources:
          - cronjobs
          - jobs
          verbs:
          - list
        - apiGroups:
          - networking.k8s.io
          resources:
          - ingresses
          verbs:
          - list
        - apiGroups:
          - autoscaling
          resources:
          - horizontalpodautoscalers
          verbs:
          - list
        - apiGroups:
          - authentication.k8s.io
          resources:
          - tokenreviews
          verbs:
          - create
        - apiGroups:
          - authorization.k8s.io
          resources:
          - subjectaccessreviews
          verbs:
          - create
        - apiGroups:
          - ""
          resourceNames:
          - extension-apiserver-authentication
          resources:
          - configmaps
          verbs:
          - get
          - list
          - watch
        serviceAccountName: telark-apiserver
      - rules:
        - apiGroups:
          - ""
          resources:
          - namespaces
          verbs:
          - get
          - list
          - watch
        - apiGroups:
          - admissionregistration.k8s.io
          resources:
          - validatingadmissionpolicies
          - validatingadmissionpolicybindings
          verbs:
          - get
          - list
          - watch
          - create
          - update
          - delete
        - apiGroups:
          - policies.kyverno.io
          resources:
          - validatingpolicies
          verbs:
          - get
          - list
          - watch
          - delete
        - apiGroups:
          - rbac.authorization.k8s.io
          resourceNames:
          - telark-policy-owner
          resources:
          - clusterroles
          verbs:
          - get
          - list
          - watch
        - apiGroups:
          - ""
          resources:
          - events
          verbs:
          - list
        - apiGroups:
          - ""
          resources:
          - pods
          verbs:
          - get
          - list
          - watch
        - apiGroups:
          - rbac.authorization.k8s.io
          resources:
          - clusterrolebindings
          - clusterroles
          verbs:
          - list
        - apiGroups:
          - rbac.authorization.k8s.io
          resourceNames:
          - telark-probe-0
          - telark-probe-1
          - telark-probe-2
          - telark-probe-3
          - telark-probe-4
          - telark-probe-5
          - telark-probe-6
          - telark-probe-7
          - telark-probe-8
          - telark-probe-9
          - telark-probe-a
          - telark-probe-b
          - telark-probe-c
          - telark-probe-d
          - telark-probe-e
          - telark-probe-f
          - telark-probe-clock
          resources:
          - clusterroles
          verbs:
          - create
          - patch
        - apiGroups:
          - coordination.k8s.io
          resources:
          - leases
          verbs:
          - get
          - list
        - apiGroups:
          - admissionregistration.k8s.io
          resourceNames:
          - telark-observer
          resources:
          - mutatingwebhookconfigurations
          - validatingwebhookconfigurations
          verbs:
          - get
          - update
        - apiGroups:
          - ""
          resources:
          - persistentvolumeclaims
          verbs:
          - get
          - list
          - watch
          - create
          - update
          - patch
        - apiGroups:
          - batch
          resources:
          - jobs
          verbs:
          - get
          - list
          - watch
          - create
          - update
          - patch
        - apiGroups:
          - ""
          resources:
          - configmaps
          - secrets
          - serviceaccounts
          - services
          verbs:
          - get
          - list
          - watch
          - create
          - update
          - patch
        - apiGroups:
          - apps
          resources:
          - daemonsets
          - deployments
          - statefulsets
          verbs:
          - get
          - list
          - watch
          - create
          - update
          - patch
        - apiGroups:
          - batch
          resources:
          - cronjobs
          verbs:
          - get
          - list
          - watch
          - create
          - update
          - patch
        - apiGroups:
          - networking.k8s.io
          resources:
          - ingresses
          - networkpolicies
          verbs:
          - get
          - list
          - watch
          - create
          - update
          - patch
        - apiGroups:
          - gateway.networking.k8s.io
          resources:
          - grpcroutes
          - httproutes
          - tcproutes
          - tlsroutes
          - udproutes
          verbs:
          - get
          - list
          - watch
          - create
          - update
          - patch
        - apiGroups:
          - policy
          resources:
          - poddisruptionbudgets
          verbs:
          - get
          - list
          - watch
          - create
          - update
          - patch
        - apiGroups:
          - autoscaling
          resources:
          - horizontalpodautoscalers
          verbs:
          - get
          - list
          - watch
          - create
          - update
          - patch
        - apiGroups:
          - autoscaling.k8s.io
          resources:
          - verticalpodautoscalers
          verbs:
          - get
          - list
          - watch
          - create
          - update
          - patch
        - apiGroups:
          - ""
          resources:
          - configmaps
          - secrets
          - serviceaccounts
          - services
          verbs:
          - delete
        - apiGroups:
          - apps
          resources:
          - daemonsets
          - deployments
          - statefulsets
          verbs:
          - delete
        - apiGroups:
          - batch
          resources:
          - cronjobs
          verbs:
          - delete
        - apiGroups:
          - networking.k8s.io
          resources:
          - ingresses
          - networkpolicies
          verbs:
          - delete
        - apiGroups:
          - gateway.networking.k8s.io
          resources:
          - grpcroutes
          - httproutes
          - tcproutes
          - tlsroutes
          - udproutes
          verbs:
          - delete
        - apiGroups:
          - policy
          resources:
          - poddisruptionbudgets
          verbs:
          - delete
        - apiGroups:
          - autoscaling
          resources:
          - horizontalpodautoscalers
          verbs:
          - delete
        - apiGroups:
          - autoscaling.k8s.io
          resources:
          - verticalpodautoscalers
          verbs:
          - delete
        - apiGroups:
          - rbac.authorization.k8s.io
          resources:
          - rolebindings
          - roles
          verbs:
          - get
          - list
          - watch
        - apiGroups:
          - apiextensions.k8s.io
          resourceNames:
          - applications.argoproj.io
          - grpcroutes.gateway.networking.k8s.io
          - helmreleases.helm.toolkit.fluxcd.io
          - httproutes.gateway.networking.k8s.io
          - kustomizations.kustomize.toolkit.fluxcd.io
          - tcproutes.gateway.networking.k8s.io
          - tlsroutes.gateway.networking.k8s.io
          - udproutes.gateway.networking.k8s.io
          - validatingpolicies.policies.kyverno.io
          - verticalpodautoscalers.autoscaling.k8s.io
          resources:
          - customresourcedefinitions
          verbs:
          - list
          - watch
        - apiGroups:
          - metrics.k8s.io
          resources:
          - pods
          verbs:
          - list
        - apiGroups:
          - argoproj.io
          resources:
          - applications
          verbs:
          - get
        - apiGroups:
          - helm.toolkit.fluxcd.io
          - kustomize.toolkit.fluxcd.io
          resources:
          - helmreleases
          - kustomizations
          verbs:
          - get
        - apiGroups:
          - kustomize.toolkit.fluxcd.io
          resources:
          - kustomizations
          verbs:
          - list
          - watch
        - apiGroups:
          - rbac.authorization.k8s.io
          resourceNames:
          - telark-policy-owner
          resources:
          - clusterroles
          verbs:
          - create
          - patch
        - apiGroups:
          - apiregistration.k8s.io
          resourceNames:
          - v1beta1.telark.io
          resources:
          - apiservices
          verbs:
          - create
          - patch
        - apiGroups:
          - admissionregistration.k8s.io
          resourceNames:
          - telark-observer
          resources:
          - mutatingwebhookconfigurations
          verbs:
          - create
          - patch
        - apiGroups:
          - admissionregistration.k8s.io
          resourceNames:
          - telark-observer
          resources:
          - validatingwebhookconfigurations
          verbs:
          - create
          - patch
        - apiGroups:
          - flowcontrol.apiserver.k8s.io
          resourceNames:
          - telark
          resources:
          - flowschemas
          verbs:
          - create
          - patch
        - apiGroups:
          - admissionregistration.k8s.io
          resourceNames:
          - telark-clock
          resources:
          - validatingadmissionpolicies
          verbs:
          - create
          - patch
        - apiGroups:
          - admissionregistration.k8s.io
          resourceNames:
          - telark-crd-guard
          resources:
          - validatingadmissionpolicies
          verbs:
          - create
          - patch
        - apiGroups:
          - admissionregistration.k8s.io
          resourceNames:
          - telark-install-guard
          resources:
          - validatingadmissionpolicies
          verbs:
          - create
          - patch
        - apiGroups:
          - admissionregistration.k8s.io
          resourceNames:
          - telark-signin-guard
          resources:
          - validatingadmissionpolicies
          verbs:
          - create
          - patch
        - apiGroups:
          - admissionregistration.k8s.io
          resourceNames:
          - telark-clock
          resources:
          - validatingadmissionpolicybindings
          verbs:
          - create
          - patch
        - apiGroups:
          - admissionregistration.k8s.io
          resourceNames:
          - telark-crd-guard
          resources:
          - validatingadmissionpolicybindings
          verbs:
          - create
          - patch
        - apiGroups:
          - admissionregistration.k8s.io
          resourceNames:
          - telark-install-guard
          resources:
          - validatingadmissionpolicybindings
          verbs:
          - create
          - patch
        - apiGroups:
          - admissionregistration.k8s.io
          resourceNames:
          - telark-signin-guard
          resources:
          - validatingadmissionpolicybindings
          verbs:
          - create
          - patch
        serviceAccountName: telark-controllers
      deployments:
      - label:
          app.kubernetes.io/instance: telark
          app.kubernetes.io/name: telark
          app.kubernetes.io/version: 0.2.0
        name: telark-apiserver
        spec:
          replicas: 2
          selector:
            matchLabels:
              app.kubernetes.io/component: apiserver
              app.kubernetes.io/name: telark
          strategy:
            rollingUpdate:
              maxSurge: 1
              maxUnavailable: 0
          template:
            metadata:
              labels:
                app.kubernetes.io/component: apiserver
                app.kubernetes.io/name: telark
            spec:
              affinity:
                podAntiAffinity:
                  preferredDuringSchedulingIgnoredDuringExecution:
                  - podAffinityTerm:
                      labelSelector:
                        matchLabels:
                          app.kubernetes.io/component: apiserver
                          app.kubernetes.io/name: telark
                      topologyKey: topology.kubernetes.io/zone
                    weight: 100
              containers:
              - args:
                - --namespace=$(POD_NAMESPACE)
                - --approval-namespace-selector=telark.io/approval=required
                - --certificate-lifetime=8760h
                - --report-retention=9600h
                - --max-exception-duration=4h
                - --authorization-mode=rbac
                - --sync-user=system:serviceaccount:flux-system:kustomize-controller
                - --sync-user=system:serviceaccount:flux-system:helm-controller
                - --sync-user=system:serviceaccount:argocd:argocd-application-controller
                - --sync-user=system:serviceaccount:kube-system:argocd-manager
                - --secure-port=8443
                env:
                - name: GOMEMLIMIT
                  valueFrom:
                    resourceFieldRef:
                      divisor: "1"
                      resource: limits.memory
                - name: POD_NAMESPACE
                  valueFrom:
                    fieldRef:
                      fieldPath: metadata.namespace
                image: localhost/telark/apiserver:0.2.0
                imagePullPolicy: IfNotPresent
                lifecycle:
                  preStop:
                    sleep:
                      seconds: 5
                livenessProbe:
                  httpGet:
                    path: /livez
                    port: https
                    scheme: HTTPS
                  initialDelaySeconds: 30
                name: apiserver
                ports:
                - containerPort: 8443
                  name: https
                readinessProbe:
                  httpGet:
                    path: /readyz
                    port: https
                    scheme: HTTPS
                resources:
                  limits:
                    cpu: "2"
                    memory: 512Mi
                  requests:
                    cpu: 50m
                    memory: 96Mi
                securityContext:
                  allowPrivilegeEscalation: false
                  capabilities:
                    drop:
                    - ALL
                  readOnlyRootFilesystem: true
              nodeSelector:
                kubernetes.io/os: linux
              priorityClassName: telark
              securityContext:
                runAsNonRoot: true
                seccompProfile:
                  type: RuntimeDefault
              serviceAccountName: telark-apiserver
              topologySpreadConstraints:
              - labelSelector:
                  matchLabels:
                    app.kubernetes.io/component: apiserver
                    app.kubernetes.io/name: telark
                matchLabelKeys:
                - pod-template-hash
                maxSkew: 1
                topologyKey: kubernetes.io/hostname
                whenUnsatisfiable: ScheduleAnyway
      - label:
          app.kubernetes.io/instance: telark
          app.kubernetes.io/name: telark
          app.kubernetes.io/version: 0.2.0
        name: telark-controllers
        spec:
          replicas: 2
          selector:
            matchLabels:
              app.kubernetes.io/component: controllers
              app.kubernetes.io/name: telark
          strategy:
            rollingUpdate:
              maxSurge: 1
              maxUnavailable: 0
          template:
            metadata:
              labels:
                app.kubernetes.io/component: controllers
                app.kubernetes.io/name: telark
            spec:
              affinity:
                podAntiAffinity:
                  preferredDuringSchedulingIgnoredDuringExecution:
                  - podAffinityTerm:
                      labelSelector:
                        matchLabels:
                          app.kubernetes.io/component: controllers
                          app.kubernetes.io/name: telark
                      topologyKey: topology.kubernetes.io/zone
                    weight: 100
              containers:
              - args:
                - --namespace=$(POD_NAMESPACE)
                - --approval-namespace-selector=telark.io/approval=required
                - --certificate-lifetime=8760h
                - --report-retention=9600h
                - --enable-leader-election
                - --leader-election-lease-duration=15s
                - --leader-election-renew-deadline=10s
                - --leader-election-retry-period=2s
                - --observer-addr=:9443
                - --engine=native
                - --kyverno-namespace=kyverno
                - --application-retention=168h
                - --journal-retention=400d
                - --journal-budget=128Mi
                - --snapshot-budget=256Mi
                - --argocd-namespace=argocd
                - --argocd-user=system:serviceaccount:argocd:argocd-application-controller
                - --argocd-user=system:serviceaccount:kube-system:argocd-manager
                - --flux-user=system:serviceaccount:flux-system:kustomize-controller
                - --flux-user=system:serviceaccount:flux-system:helm-controller
                - --exempt-operator=system:serviceaccount:argo-rollouts:argo-rollouts=replicasets.apps,pods,services,jobs.batch,analysisruns.argoproj.io,experiments.argoproj.io,rollouts.argoproj.io/metadata,deployments.apps/replicas,ingresses.networking.k8s.io,virtualservices.networking.istio.io,destinationrules.networking.istio.io,httproutes.gateway.networking.k8s.io,grpcroutes.gateway.networking.k8s.io,tcproutes.gateway.networking.k8s.io,traefikservices.traefik.io,traefikservices.traefik.containo.us,trafficsplits.split.smi-spec.io,mappings.getambassador.io,ambassadormappings.x.getambassador.io,virtualnodes.appmesh.k8s.aws,virtualrouters.appmesh.k8s.aws
                - --exempt-operator=system:serviceaccount:kube-system:aws-load-balancer-controller=targetgroupbindings.elbv2.k8s.aws/metadata
                - --exempt-operator=eks:vpc-resource-controller=pods/metadata
                - --exempt-operator=system:serviceaccount:kube-system:eks-vpc-resource-controller=pods/metadata
                - --exempt-operator=system:serviceaccount:cert-manager:cert-manager=secrets,pods,services,ingresses.networking.k8s.io,httproutes.gateway.networking.k8s.io,*.cert-manager.io,*.acme.cert-manager.io
                - --exempt-operator=system:serviceaccount:cert-manager:cert-manager-cainjector=secrets,pods,services,ingresses.networking.k8s.io,httproutes.gateway.networking.k8s.io,*.cert-manager.io,*.acme.cert-manager.io
                - --exempt-operator=system:serviceaccount:cnpg-system:cnpg-manager=pods,persistentvolumeclaims,jobs.batch
                - --exempt-operator=system:serviceaccount:cnpg-system:cnpg-cloudnative-pg=pods,persistentvolumeclaims,jobs.batch
                - --exempt-operator=system:serviceaccount:kube-system:aws-node=pods,ciliumendpoints.cilium.io
                - --exempt-operator=system:serviceaccount:kube-system:calico-node=pods,ciliumendpoints.cilium.io
                - --exempt-operator=system:serviceaccount:kube-system:cilium=pods,ciliumendpoints.cilium.io
                - --exempt-operator=system:serviceaccount:kube-system:cilium-operator=pods,ciliumendpoints.cilium.io
                - --exempt-operator=system:serviceaccount:calico-system:calico-cni-plugin=pods,ciliumendpoints.cilium.io
                - --exempt-operator=system:serviceaccount:calico-system:calico-node=pods,ciliumendpoints.cilium.io
                - --exempt-operator=system:serviceaccount:kube-system:csi-azuredisk-controller-sa=persistentvolumeclaims,volumesnapshots.snapshot.storage.k8s.io
                - --exempt-operator=system:serviceaccount:kube-system:csi-azurefile-controller-sa=persistentvolumeclaims,volumesnapshots.snapshot.storage.k8s.io
                - --exempt-operator=system:serviceaccount:kube-system:ebs-csi-controller-sa=persistentvolumeclaims,volumesnapshots.snapshot.storage.k8s.io
                - --exempt-operator=system:serviceaccount:kube-system:efs-csi-controller-sa=persistentvolumeclaims,volumesnapshots.snapshot.storage.k8s.io
                - --exempt-operator=system:serviceaccount:kube-system:snapshot-controller=persistentvolumeclaims,volumesnapshots.snapshot.storage.k8s.io
                - --exempt-operator=system:serviceaccount:external-secrets:external-secrets=secrets
                - --exempt-operator=system:serviceaccount:istio-system:istiod=configmaps:istio-ca-root-cert
                - --exempt-operator=system:serviceaccount:karpenter:karpenter=pods
                - --exempt-operator=system:serviceaccount:kube-system:karpenter=pods
                - --exempt-operator=system:serviceaccount:keda:keda-operator=*.apps/scale,rollouts.argoproj.io/scale,horizontalpodautoscalers.autoscaling,jobs.batch,*.keda.sh
                - --exempt-operator=system:serviceaccount:kube-system:keda-operator=*.apps/scale,rollouts.argoproj.io/scale,horizontalpodautoscalers.autoscaling,jobs.batch,*.keda.sh
                - --exempt-operator=system:serviceaccount:kyverno:kyverno-admission-controller=*.reports.kyverno.io,*.wgpolicyk8s.io,*.openreports.io
                - --exempt-operator=system:serviceaccount:kyverno:kyverno-background-controller=*.reports.kyverno.io,*.wgpolicyk8s.io,*.openreports.io
                - --exempt-operator=system:serviceaccount:kyverno:kyverno-reports-controller=*.reports.kyverno.io,*.wgpolicyk8s.io,*.openreports.io
                - --exempt-operator=system:serviceaccount:metallb-system:controller=services/status
                - --exempt-operator=system:serviceaccount:metallb-system:metallb-controller=services/status
                - --exempt-operator=system:serviceaccount:kube-system:multus=pods/metadata
                - --exempt-operator=system:serviceaccount:olm:olm-operator-serviceaccount=clusterserviceversions.operators.coreos.com,operatorconditions.operators.coreos.com,operatorgroups.operators.coreos.com,subscriptions.operators.coreos.com,configmaps,namespaces/metadata,pods,secrets,serviceaccounts,services,deployments.apps,jobs.batch,networkpolicies.networking.k8s.io,poddisruptionbudgets.policy,*.rbac.authorization.k8s.io
                - --exempt-operator=system:serviceaccount:openshift-operator-lifecycle-manager:olm-operator-serviceaccount=clusterserviceversions.operators.coreos.com,operatorconditions.operators.coreos.com,operatorgroups.operators.coreos.com,subscriptions.operators.coreos.com,configmaps,namespaces/metadata,pods,secrets,serviceaccounts,services,deployments.apps,jobs.batch,networkpolicies.networking.k8s.io,poddisruptionbudgets.policy,*.rbac.authorization.k8s.io
                - --exempt-operator=system:serviceaccount:openshift-infra:serviceaccount-pull-secrets-controller=secrets,serviceaccounts
                - --exempt-operator=system:serviceaccount:kafka:strimzi-cluster-operator=pods,persistentvolumeclaims
                - --exempt-operator=system:serviceaccount:strimzi:strimzi-cluster-operator=pods,persistentvolumeclaims
                - --exempt-operator=system:serviceaccount:velero:velero=volumesnapshots.snapshot.storage.k8s.io,pods/exec
                - --exempt-operator=system:serviceaccount:velero:velero-server=volumesnapshots.snapshot.storage.k8s.io,pods/exec
                - --olm-setup=telark-setup-ac8b2dff14
                env:
                - name: GOMEMLIMIT
                  valueFrom:
                    resourceFieldRef:
                      divisor: "1"
                      resource: limits.memory
                - name: POD_NAMESPACE
                  valueFrom:
                    fieldRef:
                      fieldPath: metadata.namespace
                image: localhost/telark/controllers:0.2.0
                imagePullPolicy: IfNotPresent
                lifecycle:
                  preStop:
                    sleep:
                      seconds: 5
                livenessProbe:
                  httpGet:
                    path: /healthz
                    port: health
                  initialDelaySeconds: 30
                name: controllers
                ports:
                - containerPort: 8080
                  name: metrics
                - containerPort: 9443
                  name: observer
                - containerPort: 9440
                  name: health
                readinessProbe:
                  httpGet:
                    path: /readyz
                    port: health
                resources:
                  limits:
                    cpu: "2"
                    memory: 1Gi
                  requests:
                    cpu: 50m
                    memory: 128Mi
                securityContext:
                  allowPrivilegeEscalation: false
                  capabilities:
                    drop:
                    - ALL
                  readOnlyRootFilesystem: true
              nodeSelector:
                kubernetes.io/os: linux
              priorityClassName: telark
              securityContext:
                runAsNonRoot: true
                seccompProfile:
                  type: RuntimeDefault
              serviceAccountName: telark-controllers
              topologySpreadConstraints:
              - labelSelector:
                  matchLabels:
                    app.kubernetes.io/component: controllers
                    app.kubernetes.io/name: telark
                matchLabelKeys:
                - pod-template-hash
                maxSkew: 1
                topologyKey: kubernetes.io/hostname
                whenUnsatisfiable: ScheduleAnyway
      permissions:
      - rules:
        - apiGroups:
          - rbac.authorization.k8s.io
          resources:
          - rolebindings
          verbs:
          - list
          - watch
        - apiGroups:
          - ""
          resources:
          - configmaps
          verbs:
          - list
        - apiGroups:
          - coordination.k8s.io
          resourceNames:
          - telark-journal
          resources:
          - leases
          verbs:
          - get
        - apiGroups:
          - ""
          resources:
          - secrets
          verbs:
          - create
        - apiGroups:
          - ""
          resourceNames:
          - telark-apiserver-ca
          - telark-console-trust
          - telark-oidc-trust-secret
          - telark-signin-state
          resources:
          - secrets
          verbs:
          - update
        serviceAccountName: telark-apiserver
      - rules:
        - apiGroups:
          - telark.io
          resources:
          - protectionplans
          - telarkconfigs
          verbs:
          - get
          - list
          - watch
        - apiGroups:
          - telark.io
          resources:
          - applications
          verbs:
          - get
          - list
          - watch
          - create
          - update
          - delete
        - apiGroups:
          - telark.io
          resources:
          - applications/status
          - protectionplans/status
          - telarkconfigs/status
          verbs:
          - update
        - apiGroups:
          - telark.io
          resources:
          - accessroles
          - groups
          - users
          verbs:
          - get
          - list
          - watch
          - update
        - apiGroups:
          - telark.io
          resources:
          - passkeys
          - sessions
          verbs:
          - get
          - list
          - watch
          - delete
        - apiGroups:
          - ""
          resources:
          - configmaps
          - secrets
          verbs:
          - create
          - update
          - delete
        - apiGroups:
          - coordination.k8s.io
          resources:
          - leases
          verbs:
          - get
          - create
          - update
        - apiGroups:
          - ""
          resources:
          - events
          verbs:
          - create
          - patch
        serviceAccountName: telark-controllers
    strategy: deployment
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
  - image: localhost/telark/apiserver:0.2.0
    name: apiserver
  - image: localhost/telark/controllers:0.2.0
    name: controllers
  version: 0.2.0
