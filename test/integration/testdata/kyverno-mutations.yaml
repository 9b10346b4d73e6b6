# What companies commonly have Kyverno do: pull through a mirror, add a label and a sidecar, and stamp each write.
apiVersion: kyverno.io/v1
kind: Policy
metadata: {name: defaults}
spec:
  background: false
  rules:
    - name: mirror
      match: {any: [{resources: {kinds: [Deployment]}}]}
      mutate:
        foreach:
          - list: request.object.spec.template.spec.containers
            patchStrategicMerge:
              spec:
                template:
                  spec:
                    containers:
                      - name: "{{ element.name }}"
                        image: "mirror/{{ trim_prefix(element.image, 'mirror/') }}"
    - name: label
      match: {any: [{resources: {kinds: [Deployment, Service]}}]}
      mutate:
        patchStrategicMerge: {metadata: {labels: {cost-centre: shop}}}
    - name: stamp
      match: {any: [{resources: {kinds: [Deployment]}}]}
      exclude: {any: [{subjects: [{kind: Group, name: "system:serviceaccounts:kube-system"}]}]}
      mutate:
        patchStrategicMerge: {metadata: {annotations: {example.com/request: "{{ request.uid }}"}}}
---
apiVersion: policies.kyverno.io/v1
kind: NamespacedMutatingPolicy
metadata: {name: sidecar}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [apps], apiVersions: [v1], resources: [deployments], operations: [CREATE, UPDATE]}]
  mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: >-
          size(object.spec.template.spec.containers) > 1 ? [] :
          [JSONPatch{op: "add", path: "/spec/template/spec/containers/-", value: {"name": "proxy", "image": "mirror/proxy:v1"}}]
