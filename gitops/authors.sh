#!/usr/bin/env bash
# Checks, in CI, that each plan which a branch changes names the branch's authors in its annotation
# telark.io/authors, so that they cannot approve it. With --fix it sets the annotation; kubectl
# then writes the file anew, without its comments.
#
#   gitops/authors.sh [--fix] BASE DIRECTORY
#
# It takes a Git author's email for their Kubernetes user name; .mailmap can map one to the other.
set -euo pipefail

fix=
if [[ ${1:-} == --fix ]]; then fix=1 && shift; fi
base=${1:?usage: authors.sh [--fix] BASE DIRECTORY}
directory=${2:?usage: authors.sh [--fix] BASE DIRECTORY}
git rev-parse --verify --quiet "$base^{commit}" >/dev/null || { echo "there is no commit $base; fetch it first" >&2 && exit 2; }

status=0
while IFS= read -r -d '' file; do
  grep -q ProtectionPlan "$file" || continue
  authors=$(git log --format=%aE "$base..HEAD" -- "$file" | sort -u | paste -sd, -)
  annotated=$(kubectl annotate --local --overwrite -f "$file" -o yaml "telark.io/authors=$authors")
  # Removing an annotation that is not there makes kubectl print the file in the same form.
  [[ $annotated == "$(kubectl annotate --local -f "$file" -o yaml telark.io/unset-)" ]] && continue
  if [[ -n $fix ]]; then
    echo "$annotated" >"$file"
  else
    echo "$file: metadata.annotations needs telark.io/authors: $authors" >&2
    status=1
  fi
done < <(git diff -z --name-only --diff-filter=d "$base...HEAD" -- "$directory")
exit $status
