#!/usr/bin/env bash
# Saves or restores all that Telark stores: its objects with their status, its reports, and its snapshots and keys.
#
#   backup.sh save|restore FILE [kubectl flags]
#
# The file holds the snapshots' keys; keep it as you would a Secret. To restore, be one of the chart's
# app.crdGuard.extraAllowedUsers and have the controllers scaled to zero.
set -euo pipefail
umask 077

action=${1:-} file=${2:-}
flags=(--namespace "${TELARK_NAMESPACE:-telark}" "${@:3}")
kinds=$(echo {accessroles,applications,categories,groups,passkeys,protectionplans,sessions,telarkconfigs,users}.v1alpha1.telark.io | tr ' ' ,)

case $action:$file in
save:?*)
  {
    kubectl "${flags[@]}" get "$kinds" -o json
    kubectl "${flags[@]}" get configmaps -o json --selector telark.io/report-of
    # After the objects, so that it has every snapshot that they list. Each cluster makes its own authorities.
    kubectl "${flags[@]}" get secrets -o json --selector app.kubernetes.io/managed-by=telark \
      --field-selector metadata.name!=telark-apiserver-ca,metadata.name!=telark-observer-ca
  } | kubectl patch --local -f - --type merge -p '{"metadata":{"uid":null,"resourceVersion":null}}' -o json >"$file.partial"
  mv "$file.partial" "$file"
  ;;
restore:?*)
  apply=(kubectl "${flags[@]}" apply --server-side --force-conflicts --field-manager telark-backup)
  "${apply[@]}" -f "$file"
  # A status is written apart, and only three kinds have one.
  awk '
    { object = object $0 "\n" }
    /^    "status": / { wanted = 1 }
    /^}/ { if (wanted) printf "%s", object; object = ""; wanted = 0 }' "$file" | "${apply[@]}" --subresource status -f -
  ;;
*)
  echo "usage: backup.sh save|restore FILE [kubectl flags]" >&2
  exit 2
  ;;
esac
