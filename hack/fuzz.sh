#!/usr/bin/env bash
# Runs every fuzz target, one after the other, for FUZZTIME each.
set -euo pipefail
cd "$(dirname "$0")/.."

grep -r --include='*_test.go' -o '^func Fuzz[A-Za-z]*' internal pkg | while IFS=: read -r file declaration; do
  echo "${declaration#func }"
  go test -run '^$' -fuzz "^${declaration#func }\$" -fuzztime "${FUZZTIME:-30s}" "./$(dirname "$file")" | tail -n 40 | grep -v '^fuzz: '
done
