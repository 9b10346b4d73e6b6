#!/usr/bin/env bash
# Runs every test. The integration tests run on several sandboxes at once, called shards.
#
# A test that restarts Telark needs a control plane to itself, and mostly waits. So there are more shards
# than cores. TELARK_SHARDS sets their number. Arguments go to each shard, as in: hack/test.sh -test.failfast
#
# With TELARK_RECORD=1, a run that passes rewrites the durations by which the tests are dealt to the shards.
set -euo pipefail
cd "$(dirname "$0")/.."

cores=$(getconf _NPROCESSORS_ONLN)
shards=${TELARK_SHARDS:-$((cores < 8 ? cores + 1 : 8))}
parallel=4
durations=test/integration/testdata/durations.txt
work=$(mktemp -d)
trap 'jobs -p | xargs -r kill 2>/dev/null; rm -rf "$work"' EXIT

# deal prints a line of test names for each shard. It gives each test, longest first, to the shard with the
# least work. A test that runs in parallel counts for a share of its duration, and a new test for 5 seconds.
deal() {
  "$work/integration" -test.list . | grep -Ev "^Test(Real|Kyverno)" |
    awk -v parallel=$parallel 'NR == FNR { cost[$1] = $3 == "alone" ? $2 : $2 / parallel; next }
      { print ($1 in cost ? cost[$1] : 5), $1 }' $durations - |
    sort -rn |
    awk -v shards="$shards" '{
        least = 0
        for (shard = 1; shard < shards; shard++) if (load[shard] < load[least]) least = shard
        load[least] += $1
        tests[least] = tests[least] "|" $2
      }
      END { for (shard in tests) print substr(tests[shard], 2) }'
}

record() {
  awk '/^=== PAUSE/ { paused[$3] } /^--- PASS/ { print $3, int(substr($4, 2) + 1), ($3 in paused ? "parallel" : "alone") }' \
    "$work"/shard-*.log | sort >$durations
}

go test -ldflags '-s -w' -c -o "$work/integration" ./test/integration

# The shards begin with the tests that run alone, which mostly wait. The unit tests take the time that those leave.
nice -n 5 make --silent test-unit &
unit=$!

export TELARK_BIN=${TELARK_BIN:-$PWD/bin}
export GOGC=${GOGC:-400}           # The control planes spend much of their time collecting garbage.
export GOMAXPROCS=${GOMAXPROCS:-1} # With more processes than cores, more threads only add scheduling.
export ETCD_UNSAFE_NO_FSYNC=true   # No test cuts the power.
[[ -z ${TELARK_RECORD:-} ]] || set -- -test.v "$@"

pids=()
for tests in $(deal); do
  (cd test/integration && exec "$work/integration" -test.timeout 20m -test.parallel $parallel -test.run "^($tests)\$" "$@") \
    >"$work/shard-${#pids[@]}.log" 2>&1 &
  pids+=($!)
done

status=0
go test -ldflags '-s -w' -count=1 -p 1 ./test/demo ./test/tutorial || status=1
wait $unit || status=1

for shard in "${!pids[@]}"; do
  wait "${pids[shard]}" || status=1
  echo "test/integration, shard $((shard + 1)) of ${#pids[@]}:"
  cat "$work/shard-$shard.log"
done
[[ -z ${TELARK_RECORD:-} || $status != 0 ]] || record
exit $status
