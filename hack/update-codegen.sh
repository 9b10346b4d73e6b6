#!/usr/bin/env bash
# Generates deep-copy functions, OpenAPI definitions and CRDs from pkg/apis, the Capability types and Kyverno's.
set -euo pipefail
cd "$(dirname "$0")/.."

controller_gen=$(hack/tool.sh controller-gen)
openapi_gen=$(hack/tool.sh openapi-gen)
apimachinery=(k8s.io/apimachinery/pkg/{apis/meta/v1,runtime,version})

kept_on_uninstall() { awk '{ print } /^  annotations:$/ { print "    helm.sh/resource-policy: keep" }' "$@"; }

"$controller_gen" object paths=./pkg/apis/... paths=./internal/capability/v1alpha3 paths=./internal/freeze/kyverno

rm -f artifacts/crds/*.yaml charts/telark-crds/templates/*.yaml
# The one float is changeVelocityPerDay, which existing objects hold as a number.
"$controller_gen" crd:allowDangerousTypes=true paths=./pkg/apis/telark/v1alpha1 output:dir=artifacts/crds
for crd in artifacts/crds/*.yaml; do
  kept_on_uninstall "$crd" >"charts/telark-crds/templates/${crd##*/}"
done
# These are in the main chart, since one of its values turns them on.
"$controller_gen" crd paths=./internal/capability/v1alpha3 output:stdout | kept_on_uninstall >charts/telark/capabilities/crds.yaml

"$openapi_gen" --go-header-file /dev/null --report-filename /dev/null \
  --output-dir internal/apiserver/openapi --output-pkg "$(go list -m)/internal/apiserver/openapi" \
  --output-file zz_generated.openapi.go --output-model-name-file zz_generated.model_name.go \
  "${apimachinery[@]/#/--readonly-pkg=}" "${apimachinery[@]}" ./pkg/apis/...
