# Generated from the chart by hack/olm. Do not edit.
apiVersion: v1
kind: Namespace
metadata:
  name: telark
spec: {}
---
apiVersion: operators.coreos.com/v1alpha1
kind: CatalogSource
metadata:
  name: telark
  namespace: telark
spec:
  displayName: Telark
  grpcPodConfig:
    securityContextConfig: restricted
  image: localhost/telark/catalog:0.2.0
  sourceType: grpc
---
apiVersion: operators.coreos.com/v1
kind: OperatorGroup
metadata:
  name: telark
  namespace: telark
spec:
  targetNamespaces:
  - telark
---
apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata:
  name: telark
  namespace: telark
spec:
  channel: candidate
  installPlanApproval: Automatic
  name: telark
  source: telark
  sourceNamespace: telark
