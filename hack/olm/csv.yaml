# The part of the ClusterServiceVersion that the chart cannot tell.
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  annotations:
    capabilities: Basic Install
    categories: Security,Integration & Delivery
    operatorframework.io/suggested-namespace: telark
spec:
  displayName: Telark
  description: |
    A change freeze, called a *protection plan*, is a YAML file that can live in Git. A second person
    approves it, and then the cluster itself refuses what it forbids, even while Telark is down. Every
    change to an application is classified, attributed and can be rolled back.

    Write Telark's objects with `apiVersion: telark.io/v1beta1`, also where an example says `v1alpha1`.
    That is the version in which they are stored, and only Telark may write it.

    A cluster can have one install. Uninstalling lifts every freeze, and keeps plans and history.
  keywords: [change freeze, admission policy, gitops, rollback]
  maturity: alpha
  provider: {name: Telark}
  # Telark covers the cluster either way. In the other modes OLM would copy the rights that it needs
  # only at home, such as deleting Secrets, to every target namespace.
  installModes:
    - {type: OwnNamespace, supported: true}
    - {type: SingleNamespace, supported: false}
    - {type: MultiNamespace, supported: false}
    - {type: AllNamespaces, supported: false}
  install: {strategy: deployment}
