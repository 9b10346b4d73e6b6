package report

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/platform/conflict"
	"github.com/telark/apiserver/internal/platform/managed"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

const (
	planLabel = "telark.io/report-of"
	// entryAnnotation stores a report's Entry, so that listing reports needs only their metadata.
	entryAnnotation = "telark.io/report"
)

// Store keeps each report in a ConfigMap.
type Store struct {
	// Client is not cached: reports are large, and seldom read.
	Client    client.Client
	Namespace string
}

// Entry is the summary of a report that a listing returns.
type Entry struct {
	Plan    string               `json:"plan"`
	PlanUID types.UID            `json:"planUID"`
	Window  v1beta1.ReportWindow `json:"window"`
	// Closed is true if the report will get no more updates.
	Closed    bool         `json:"closed,omitempty"`
	DeletedAt *metav1.Time `json:"deletedAt,omitempty"`
	// Weight ranks how important a report is to keep. It is higher for one with an approval or with recorded events.
	Weight int `json:"weight,omitempty"`
	// Began is when the first evidence was stored.
	Began time.Time `json:"-"`
}

// EntryOf returns the entry of a report that is open.
func EntryOf(r *v1beta1.PlanReport) Entry {
	return Entry{Plan: r.Name, PlanUID: r.UID, Window: r.Window, DeletedAt: r.DeletedAt}
}

func (s Store) named(e Entry) *corev1.ConfigMap {
	return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: "telark-report-" + e.Plan + "-" + e.Window.ID}}
}

// List returns the reports of all plans with this name, including deleted plans, oldest first.
func (s Store) List(ctx context.Context, plan string) ([]Entry, error) {
	return s.list(ctx, client.MatchingLabels{planLabel: plan})
}

// All returns every report.
func (s Store) All(ctx context.Context) ([]Entry, error) {
	return s.list(ctx, client.HasLabels{planLabel})
}

func (s Store) list(ctx context.Context, selector client.ListOption) ([]Entry, error) {
	var stored metav1.PartialObjectMetadataList
	stored.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("ConfigMapList"))
	if err := s.Client.List(ctx, &stored, client.InNamespace(s.Namespace), selector); err != nil {
		return nil, err
	}
	var entries []Entry
	for _, item := range stored.Items {
		if entry := (Entry{Began: item.CreationTimestamp.Time}); json.Unmarshal([]byte(item.Annotations[entryAnnotation]), &entry) == nil {
			entries = append(entries, entry)
		}
	}
	slices.SortFunc(entries, func(a, b Entry) int {
		return cmp.Or(a.Began.Compare(b.Began), a.Window.StartAt.Compare(b.Window.StartAt.Time))
	})
	return entries, nil
}

// Load returns a report.
func (s Store) Load(ctx context.Context, e Entry) (*v1beta1.PlanReport, error) {
	stored := s.named(e)
	if err := s.Client.Get(ctx, client.ObjectKeyFromObject(stored), stored); err != nil {
		return nil, err
	}
	return decode(stored)
}

// Update changes the report of an entry, and creates it if it does not exist.
// It retries on conflict, because every replica adds violations. So change may run more than once.
func (s Store) Update(ctx context.Context, e Entry, change func(*v1beta1.PlanReport)) error {
	return retry.OnError(conflict.Backoff, conflict.LostRace, func() error { return s.update(ctx, e, change) })
}

func (s Store) update(ctx context.Context, e Entry, change func(*v1beta1.PlanReport)) error {
	stored, r := s.named(e), &v1beta1.PlanReport{ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: e.Plan, UID: e.PlanUID}, Window: e.Window}
	err := s.Client.Get(ctx, client.ObjectKeyFromObject(stored), stored)
	if err == nil {
		r, err = decode(stored)
	}
	if client.IgnoreNotFound(err) != nil {
		return err
	}
	change(r)
	content, err := encode(r)
	if err != nil {
		return err
	}
	e.Window, e.DeletedAt, e.Weight = r.Window, r.DeletedAt, weightOf(r)
	entry, err := json.Marshal(e)
	if err != nil || bytes.Equal(content, stored.BinaryData[reportKey]) && string(entry) == stored.Annotations[entryAnnotation] {
		return err
	}
	stored.Labels, stored.BinaryData = managed.Labels(map[string]string{planLabel: e.Plan}), map[string][]byte{reportKey: content}
	metav1.SetMetaDataAnnotation(&stored.ObjectMeta, entryAnnotation, string(entry))
	if stored.UID == "" {
		return s.Client.Create(ctx, stored)
	}
	return s.Client.Update(ctx, stored)
}

func weightOf(r *v1beta1.PlanReport) int {
	weight := 1
	if len(r.Violations)+len(r.Exceptions)+len(r.Tampering)+len(r.Changes)+len(r.Rollbacks) > 0 {
		weight++
	}
	if slices.ContainsFunc(r.Specs, func(s v1beta1.SpecInForce) bool { return s.ApprovedBy != "" }) {
		weight += 2
	}
	return weight
}

// Delete removes a report.
func (s Store) Delete(ctx context.Context, e Entry) error {
	return client.IgnoreNotFound(s.Client.Delete(ctx, s.named(e)))
}
