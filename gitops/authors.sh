#!/usr/bin/env bash
# Run this in CI. For each plan that the branch changes, it checks that the annotation telark.io/authors
# names the authors of those commits. Telark does not let them approve the plan.
# With --fix it sets the annotation. kubectl then rewrites the file, which drops its comments.
#
#   gitops/authors.sh [--fix] BASE DIRECTORY
#
# It uses a Git author's email address as their Kubernetes user name. If they differ, map them in .mailmap.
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
  # Removing an absent annotation changes nothing, but makes kubectl format both sides in the same way.
  [[ $annotated == "$(kubectl annotate --local -f "$file" -o yaml telark.io/unset-)" ]] && continue
  if [[ -n $fix ]]; then
    echo "$annotated" >"$file"
  else
    echo "$file: metadata.annotations needs telark.io/authors: $authors" >&2
    status=1
  fi
done < <(git diff -z --name-only --diff-filter=d "$base...HEAD" -- "$directory")
exit $status
