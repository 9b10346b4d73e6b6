package discovery

import (
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/internal/rollback/state"
)

// memory is what the controller knows of an application beyond its status. A restart loses it, which is harmless.
type memory struct {
	// objects are as last recorded. Without them, discovery reads the last snapshot.
	objects state.Objects
	// replaced is the resourceVersion that discovery's last write replaced. A cache that still has it is stale.
	replaced string
	retry    snapshotRetry
}

func (r *reconciler) recall(name string) memory {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.memory[name]
}

func (r *reconciler) remember(name string, m *memory) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if delete(r.memory, name); m != nil {
		r.memory[name] = *m
	}
}

// recorded returns the objects as the status has them. Those in a paused namespace may have changed since.
func (r *reconciler) recorded(rs *reconcileState) state.Objects {
	objects := byRef(rs.objects)
	for key, earlier := range r.recall(rs.app.Name).objects {
		if string(earlier.Fingerprint()) == rs.app.Status.Fingerprints[key] && rs.paused(earlier.Namespace) {
			objects[key] = earlier
		}
	}
	return objects
}

func byRef(objects []*inventory.Object) state.Objects {
	indexed := make(state.Objects, len(objects))
	for _, o := range objects {
		indexed[o.Ref().String()] = o
	}
	return indexed
}
