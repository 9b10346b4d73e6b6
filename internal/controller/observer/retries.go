package observer

import (
	"crypto/sha256"
	"encoding/json"
	"maps"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/cache"

	"github.com/telark/apiserver/internal/inventory"
)

// retryTime is how long after one admission of a request the next can follow.
const retryTime = 5 * time.Second

// retries recognizes a patch that kube-apiserver admits again, because a controller wrote the object's status meanwhile.
// Each admission has a new id, so only its content tells.
type retries struct {
	mu     sync.Mutex
	latest *cache.Expiring
}

type retryKey struct {
	plan, user, subresource string
	object                  types.UID
	// Evaluations can overtake each other. The generation keeps the next write from hiding a retry.
	generation int64
}

type admitted struct {
	content         [sha256.Size]byte
	resourceVersion string
	at              time.Time
}

func (a admitted) repeats(other admitted) bool {
	return a.content == other.content && a.resourceVersion != other.resourceVersion && a.at.Sub(other.at).Abs() < retryTime
}

// repeats reports whether an update is the user's last one again, on a later version of an object with the same content.
func (r *retries) repeats(plan string, j judgement) bool {
	before, isUpdate := j.sides[0].(*unstructured.Unstructured)
	if !isUpdate || j.sides[1] == nil {
		return false
	}
	encoded, _ := json.Marshal([]map[string]any{contentOf(before), contentOf(j.subject)}) // Both were decoded from JSON.
	key := retryKey{
		plan: plan, user: j.request.UserInfo.Username, subresource: j.request.SubResource,
		object: before.GetUID(), generation: before.GetGeneration(),
	}
	now := admitted{content: sha256.Sum256(encoded), resourceVersion: before.GetResourceVersion(), at: j.at}

	r.mu.Lock()
	defer r.mu.Unlock()
	if r.latest == nil {
		r.latest = cache.NewExpiring()
	}
	last, found := r.latest.Get(key)
	r.latest.Set(key, now, maxDelay) // The retry's evaluation can be that late.
	return found && now.repeats(last.(admitted))
}

func contentOf(obj *unstructured.Unstructured) map[string]any {
	content, annotations := maps.Clone(obj.Object), map[string]string{}
	maps.Copy(annotations, obj.GetAnnotations())
	maps.DeleteFunc(annotations, func(key, _ string) bool { return inventory.Incidental(key) })
	content["metadata"], content["status"] = []any{obj.GetLabels(), annotations}, nil
	return content
}
