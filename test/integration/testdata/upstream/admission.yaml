# Upstream's write guard, and a policy of each of the two kinds that its versions render.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: telark-crd-guard}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [telark.io], apiVersions: ["*"], resources: ["*/*"], operations: ["*"]}]
  validations: [{expression: 'request.userInfo.username.endsWith("exporter")'}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: telark-crd-guard-binding}
spec: {policyName: telark-crd-guard, validationActions: [Deny]}
---
apiVersion: kyverno.io/v1
kind: Policy
metadata:
  name: telark-pp-00001-bc-0a1b2c3d
  namespace: NS
  labels: {telark.io/protection-plan: pp-00001, telark.io/template-id: block-create, app.kubernetes.io/managed-by: telark}
spec:
  background: false
  rules:
    - name: block-create
      match: {any: [{resources: {kinds: [ConfigMap], operations: [CREATE]}}]}
      validate: {failureAction: Enforce, message: frozen upstream, deny: {}}
---
apiVersion: policies.kyverno.io/v1
kind: NamespacedValidatingPolicy
metadata:
  name: telark-pp-00002-bc-4e5f6a7b
  namespace: NS-guarded
  labels: {telark.io/protection-plan: pp-00002, telark.io/template-id: block-create, app.kubernetes.io/managed-by: telark}
spec:
  validationActions: [Deny]
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [configmaps], operations: [CREATE]}]
  validations: [{expression: "false", message: frozen upstream}]
