package authorlog

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Reader looks records up. It expects a cached client, and parses each version of a segment once.
type Reader struct {
	client    client.Reader
	namespace string

	mu       sync.Mutex
	segments map[string]segment
}

type segment struct {
	resourceVersion string
	byObject        map[string][]Record
}

// NewReader returns a reader of the ledger in a namespace.
func NewReader(c client.Reader, namespace string) *Reader {
	return &Reader{client: c, namespace: namespace}
}

// View is the ledger at one moment.
type View struct{ segments map[string]segment }

// View returns the ledger as it is now.
func (r *Reader) View(ctx context.Context) (View, error) {
	var list corev1.ConfigMapList
	if err := r.client.List(ctx, &list, client.InNamespace(r.namespace), client.HasLabels{Label}, client.UnsafeDisableDeepCopy); err != nil {
		return View{}, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	current := make(map[string]segment, len(list.Items))
	for _, item := range list.Items {
		if current[item.Name] = r.segments[item.Name]; current[item.Name].resourceVersion != item.ResourceVersion {
			current[item.Name] = parse(&item)
		}
	}
	r.segments = current
	return View{current}, nil
}

func parse(item *corev1.ConfigMap) segment {
	parsed := segment{resourceVersion: item.ResourceVersion, byObject: map[string][]Record{}}
	for line := range strings.Lines(item.Data[recordsKey]) {
		var record Record
		if json.Unmarshal([]byte(line), &record) == nil { // A damaged line costs only its own author.
			parsed.byObject[record.Object] = append(parsed.byObject[record.Object], record)
		}
	}
	return parsed
}

// Of returns the records with any of the given keys, latest first.
func (v View) Of(keys ...string) []Record {
	var records []Record
	for _, s := range v.segments {
		for _, key := range keys {
			records = append(records, s.byObject[key]...)
		}
	}
	slices.SortFunc(records, func(a, b Record) int { return b.Time.Compare(a.Time) })
	return records
}
