package inventory

import "cmp"

// releaseOf returns the release that an object's labels name. A workload falls back to its pods' labels.
func releaseOf(labels map[string]string, workload *Workload) string {
	return cmp.Or(labels[InstanceLabel], orZero(workload).PodLabels[InstanceLabel])
}
