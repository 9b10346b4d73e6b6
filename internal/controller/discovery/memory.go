package discovery

import (
	"github.com/telark/apiserver/internal/inventory"
)

// memory is what the controller knows of an application beyond its status. All of it can be done without.
type memory struct {
	// objects are as last recorded, by reference. They spare reading the last snapshot.
	objects map[string]*inventory.Object
	// replaced is the resourceVersion that our last write replaced, by which a stale cache is known.
	replaced string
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

func byRef(objects []*inventory.Object) map[string]*inventory.Object {
	indexed := make(map[string]*inventory.Object, len(objects))
	for _, o := range objects {
		indexed[o.Ref().String()] = o
	}
	return indexed
}
