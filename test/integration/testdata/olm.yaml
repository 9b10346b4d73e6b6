# An operator as OLM leaves it, with an upgrade and a first install that wait for approval.
apiVersion: operators.coreos.com/v1alpha1
kind: CatalogSource
metadata: {name: catalog}
spec: {sourceType: grpc, image: "catalog:v1"}
---
apiVersion: operators.coreos.com/v1
kind: OperatorGroup
metadata: {name: some}
spec: {targetNamespaces: [a, b]}
---
apiVersion: operators.coreos.com/v1
kind: OperatorGroup
metadata: {name: all}
---
apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata: {name: db}
spec: {name: db, channel: stable, source: catalog, sourceNamespace: olm}
---
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata: {name: db.v2}
spec: {displayName: DB, replaces: db.v1, install: {strategy: deployment}}
---
apiVersion: operators.coreos.com/v1alpha1
kind: InstallPlan
metadata: {name: done}
spec: {clusterServiceVersionNames: [db.v2], approval: Automatic, approved: true, generation: 2}
---
apiVersion: operators.coreos.com/v1alpha1
kind: InstallPlan
metadata: {name: upgrade}
spec: {clusterServiceVersionNames: [db.v3], approval: Manual, approved: false, generation: 3}
---
apiVersion: operators.coreos.com/v1alpha1
kind: InstallPlan
metadata: {name: newcomer}
spec: {clusterServiceVersionNames: [queue.v1], approval: Manual, approved: false, generation: 4}
