#!/usr/bin/env bash
# Shows that the fault run's checks can fail. It builds Telark with one bug at a time, leaving the
# checkout as it is, and requires that the right check reports it. An argument picks bugs by name.
set -euo pipefail
cd "$(dirname "$0")/.."

only=${1:-}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
go test -c -o "$work/integration" ./test/integration
status=0

# plant REPORT FILE SED-SCRIPT
plant() {
  [[ $1 =~ $only ]] || return 0
  sed "$3" "$2" >"$work/planted.go"
  if cmp -s "$2" "$work/planted.go"; then
    echo "$1: the bug no longer fits $2" && exit 1
  fi
  printf '{"Replace": {"%s": "%s"}}' "$PWD/$2" "$work/planted.go" >"$work/overlay.json"
  go build -overlay "$work/overlay.json" -ldflags '-s -w' -o "$work/bin/" ./cmd/...
  (cd test/integration && TELARK_BIN=$work/bin "$work/integration" -test.run TestNothingBreaksUnderFaults) >"$work/log" 2>&1 || true
  grep -m 1 -o "$1.*" "$work/log" || { echo "NOT CAUGHT: $1" && status=1; }
}

plant 'lost: ' pkg/registry/internal/action/action.go \
  's/UpdateStatus(ctx, parent, dryRun)/UpdateStatus(ctx, parent, map[bool][]string{true: {"All"}}[v.kind == "PlanException"])/'
plant 'twice: ' internal/freeze/exception/grant.go 's/append(status.Exceptions, e)/append(status.Exceptions, e, e)/'
plant 'unjournaled: ' internal/controller/journaling/stages.go 's/case number <= \*last:/case number <= *last || number%4 == 0 \&\& e.Decision != nil:/'
plant 'repeated: ' internal/controller/journaling/stages.go 's/case number <= \*last:/case number < *last:/'
plant 'unverifiable: ' internal/evidence/journal/segment.go 's/keys.Sign(s.After()/keys.Sign(s.Before/'
plant 'admitted: ' internal/controller/plan/enforcer.go 's/health.Ready, err = e.InEffect(ctx, rendered)/health.Ready = true/'
plant 'unapproved: ' internal/freeze/scope/covered.go 's/spec := plan.Status.Approval.ApprovedSpec/spec := \&plan.Spec/'
plant 'unreadable: ' internal/controller/discovery/snapshotter/snapshotter.go 's/err = s.Archive.Put(/_ = s.Archive.Put(/'
plant 'unfinished: ' internal/controller/discovery/controller.go 's/r.startRollback(ctx, rs)//'
plant 'leaked: policies' internal/freeze/enforcement/native.go '/Delete(ctx, &admissionv1.ValidatingAdmissionPolicy{/d'
plant 'leaked: snapshots' internal/history/snapshotstore/oci_delete.go 's/^func (o OCI) Delete(.*/& if key != "" { return nil };/'
plant 'leaked: goroutines' pkg/registry/internal/store/read.go 's/defer close(events)/defer func() { close(events); select {} }()/'
exit $status
