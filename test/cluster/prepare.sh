#!/usr/bin/env bash
# Installs what a node needs. It starts no daemon, and enables none.
set -euo pipefail
cd "$(dirname "$0")/../.."

((EUID == 0)) || { echo "make test-cluster runs containers, so it needs root" >&2 && exit 1; }

# None of these packages has a daemon.
if ! hash conntrack ip iptables runc 2>/dev/null; then
  apt-get update --quiet
  DEBIAN_FRONTEND=noninteractive apt-get install --quiet --yes --no-install-recommends conntrack iproute2 iptables runc
fi

# The test cannot fetch these itself, because it has no network.
for tool in containerd cni-plugins kubelet kube-proxy kube-scheduler; do
  hack/tool.sh $tool >/dev/null
done
