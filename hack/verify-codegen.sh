#!/usr/bin/env bash
# Fails when a generated file is stale. It generates in a copy, so the checkout is left alone.
set -euo pipefail
cd "$(dirname "$0")/.."

generated=(pkg/apis internal/apiserver/openapi internal/capability/v1alpha3 internal/freeze/kyverno artifacts/crds charts/telark-crds/templates charts/telark/capabilities)
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
tar -cf - go.mod go.sum hack internal "${generated[@]}" | tar -xf - -C "$copy"
"$copy/hack/update-codegen.sh"

for path in "${generated[@]}"; do
  if ! diff -ru "$path" "$copy/$path"; then
    echo "$path is stale: run hack/update-codegen.sh" >&2
    exit 1
  fi
done
