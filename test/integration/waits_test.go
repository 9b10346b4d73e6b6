package integration

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// These waits use the Go client, because starting kubectl for each try would take much of the machine.

// awaitsObject waits until one of Telark's objects passes check. It reads the object once and then watches it,
// which costs kube-apiserver far less than polling.
func awaitsObject[T any, P interface {
	*T
	client.Object
}](t *testing.T, name string, list client.ObjectList, check func(*assert.CollectT, P)) (latest P) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var (
		events watch.Interface
		tried  bool
	)
	// next returns the object's next version. After a quiet second, or an outage, it returns false.
	next := func() (obj P, ok bool) {
		if events == nil {
			events, _ = admin.Watch(ctx, list, client.InNamespace(home), client.MatchingFields{"metadata.name": name})
		}
		var results <-chan watch.Event
		if events != nil {
			results = events.ResultChan()
		}
		select {
		case event := <-results:
			if obj, ok = event.Object.(P); !ok {
				events.Stop()
				events = nil
			}
			return obj, ok && event.Type != watch.Deleted
		case <-time.After(time.Second):
			return nil, false
		}
	}
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		watched := false
		if tried {
			latest, watched = next()
		}
		if tried = true; !watched {
			latest = new(T)
			require.NoError(c, admin.Get(ctx, client.ObjectKey{Namespace: home, Name: name}, latest))
		}
		check(c, latest)
	}, patience, 10*time.Millisecond)
	return latest
}

func awaitsDeletion(t *testing.T, kind client.Object, namespace, name string) {
	t.Helper()
	eventually(t, func(c *assert.CollectT) {
		err := admin.Get(t.Context(), client.ObjectKey{Namespace: namespace, Name: name}, kind)
		assert.True(c, apierrors.IsNotFound(err), "%T %s: %v", kind, name, err)
	})
}

func awaitsEvent(t *testing.T, about, reason, saying string) {
	t.Helper()
	eventually(t, func(c *assert.CollectT) {
		var events corev1.EventList
		require.NoError(c, admin.List(t.Context(), &events, client.InNamespace(home), client.MatchingFields{"involvedObject.name": about, "reason": reason}))
		assert.True(c, slices.ContainsFunc(events.Items, func(e corev1.Event) bool { return strings.Contains(e.Message, saying) }), "%v", events.Items)
	})
}

// refusedAs is what kubectl prints of the code of a plan's refusal.
var refusedAs = map[bool]string{false: "is forbidden", true: "denied the request"}[underKyverno]

// isRefusal checks the status code of a plan's refusal, which must be none that makes a client delete the object.
func isRefusal(err error) bool {
	if underKyverno {
		return apierrors.IsBadRequest(err)
	}
	return apierrors.IsForbidden(err)
}

func createCanary(t *testing.T, namespace string) error {
	return admin.Create(t.Context(), &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "canary"}}, client.DryRunAll)
}

// awaitsFrozen waits until a plan refuses new objects in a namespace.
func awaitsFrozen(t *testing.T, namespace string, by plan) {
	t.Helper()
	eventually(t, func(c *assert.CollectT) { assert.ErrorContains(c, createCanary(t, namespace), by.name) })
}

func awaitsThawed(t *testing.T, namespace string) {
	t.Helper()
	eventually(t, func(c *assert.CollectT) { assert.NoError(c, createCanary(t, namespace)) })
}
