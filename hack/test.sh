#!/usr/bin/env bash
# Runs the unit tests, and the integration tests on several sandboxes at once.
#
# A test that restarts Telark needs a control plane to itself, and mostly waits. So the tests are dealt
# out to TELARK_SHARDS sandboxes. Arguments go to each shard, as in: hack/test.sh -test.v
set -euo pipefail
cd "$(dirname "$0")/.."

shards=${TELARK_SHARDS:-2}
work=$(mktemp -d)
trap 'jobs -p | xargs -r kill 2>/dev/null; rm -rf "$work"' EXIT

go test -ldflags '-s -w' -c -o "$work/integration" ./test/integration
export TELARK_BIN=${TELARK_BIN:-$PWD/bin}
export GOGC=${GOGC:-300} # The control planes spend much of their time collecting garbage.
export ETCD_UNSAFE_NO_FSYNC=true # No test cuts the power.
cd test/integration
pids=()
for ((shard = 0; shard < shards; shard++)); do
  tests=$(sed -n 's/^func \(Test[A-Za-z0-9_]*\)(t .*/\1/p' ./*_test.go | grep -v ^TestReal | awk "NR % $shards == $shard" | paste -sd '|' -)
  "$work/integration" -test.timeout 20m -test.parallel 4 -test.run "^($tests)\$" "$@" >"$work/$shard.log" 2>&1 &
  pids+=($!)
done
status=0
# Meanwhile, since the shards begin with the tests that run alone and leave the machine half idle.
(cd ../.. && go list ./... | grep -v /test/integration | xargs go test -ldflags '-s -w' -count=1 -p 1 | { grep -v 'no test files' || true; }) || status=1
for shard in "${!pids[@]}"; do
  wait "${pids[shard]}" || status=1
  echo "test/integration, shard $((shard + 1)) of $shards, after $SECONDS s:"
  cat "$work/$shard.log"
done
exit $status
