// Package appcache keeps the applications' histories compressed in the controllers' cache. Decoded, they would take most of its memory.
//
// Get and List return whole applications. Event handlers, and lists with the option Outlines, get outlines. The history
// of an outline has one entry for each namespace, with only the generation and the time of its latest. Never write one back.
package appcache

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/klauspost/compress/s2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/history/change"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// packedAnnotation has the history of an outline. It is no valid key, so no stored object has it.
const packedAnnotation = "packed history"

// Pack is the informer's transform, which turns an application into its outline.
func Pack(obj any) (any, error) {
	app, ok := obj.(*v1alpha1.Application)
	if !ok || app.Annotations[packedAnnotation] != "" {
		return obj, nil
	}
	app.ManagedFields = nil
	history := &app.Status.History
	if len(history.ChangeLog) == 0 {
		return app, nil
	}
	encoded, err := json.Marshal(history.ChangeLog)
	if err != nil {
		return nil, err
	}
	metav1.SetMetaDataAnnotation(&app.ObjectMeta, packedAnnotation, string(s2.EncodeBetter(nil, encoded)))
	history.ChangeLog = outlineOf(&app.Status)
	return app, nil
}

func outlineOf(status *v1alpha1.ApplicationStatus) (outline []v1alpha1.ChangeLogEntry) {
	for _, entry := range slices.Backward(status.History.ChangeLog) {
		for _, namespace := range change.NamespacesOf(status, entry) {
			if !slices.ContainsFunc(outline, func(later v1alpha1.ChangeLogEntry) bool { return later.Namespace == namespace }) {
				outline = append(outline, v1alpha1.ChangeLogEntry{Namespace: namespace, Generation: entry.Generation, DetectedAt: entry.DetectedAt})
			}
		}
	}
	return outline
}

// Unpack makes an outline whole. It changes only the struct itself, so that may be a shallow copy of the cache's.
func Unpack(app *v1alpha1.Application) error {
	packed, isOutline := app.Annotations[packedAnnotation]
	if !isOutline {
		return nil
	}
	encoded, err := s2.Decode(nil, []byte(packed))
	app.Annotations, app.Status.History.ChangeLog = maps.Clone(app.Annotations), nil
	delete(app.Annotations, packedAnnotation)
	return errors.Join(err, json.Unmarshal(encoded, &app.Status.History.ChangeLog))
}

// Outlines is an option for a list that needs no histories. Its items are shared with the cache, so do not change them.
var Outlines client.ListOption = outlines{}

type outlines struct{}

func (outlines) ApplyToList(options *client.ListOptions) {
	client.UnsafeDisableDeepCopy.ApplyToList(options)
}

// New returns a cache that unpacks what Pack has packed.
func New(config *rest.Config, options cache.Options) (cache.Cache, error) {
	informers, err := cache.New(config, options)
	return &unpacking{Cache: informers}, err
}

type unpacking struct {
	cache.Cache
	started atomic.Bool
}

// WaitForCacheSync waits only the first time, for the informers that the manager starts with. Each controller calls it again
// after its own informers have synced, and would then wait for the applications even if it needs none.
func (c *unpacking) WaitForCacheSync(ctx context.Context) bool {
	if !c.started.Load() && c.Cache.WaitForCacheSync(ctx) {
		c.started.Store(true)
	}
	return c.started.Load()
}

func (c *unpacking) Get(ctx context.Context, key client.ObjectKey, obj client.Object, options ...client.GetOption) error {
	err := c.Cache.Get(ctx, key, obj, options...)
	if app, ok := obj.(*v1alpha1.Application); ok && err == nil {
		return Unpack(app)
	}
	return err
}

func (c *unpacking) List(ctx context.Context, list client.ObjectList, options ...client.ListOption) error {
	err := c.Cache.List(ctx, list, options...)
	if apps, ok := list.(*v1alpha1.ApplicationList); ok && !slices.Contains(options, Outlines) {
		for i := range apps.Items {
			err = errors.Join(err, Unpack(&apps.Items[i]))
		}
	}
	return err
}
