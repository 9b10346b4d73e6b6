// Package managed marks the objects that Telark makes for itself.
package managed

import "maps"

// Labels returns the given labels plus the managed-by label.
// The caches and the backup script select objects by that label.
func Labels(more map[string]string) map[string]string {
	labels := map[string]string{"app.kubernetes.io/managed-by": "telark"}
	maps.Copy(labels, more)
	return labels
}
