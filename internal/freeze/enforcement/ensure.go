package enforcement

import (
	"context"
	"maps"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// A store is the way to the objects of an engine.
type store struct {
	cached, live client.Reader
	writer       client.Writer
}

// ensure creates or updates an object to match want.
// It returns "deleted" if the object was missing, and "edited" if it had been altered.
func ensure[T, S any, P interface {
	*T
	client.Object
}](ctx context.Context, s store, want P, spec func(P) *S) (string, error) {
	intact := func(got P) bool {
		return equality.Semantic.DeepEqual(spec(got), spec(want)) && holds(got.GetLabels(), want.GetLabels()) &&
			equality.Semantic.DeepEqual(got.GetOwnerReferences(), want.GetOwnerReferences())
	}
	// The cache can be stale. Report tampering only after a successful create or an uncached read.
	var got P
	for attempt, reader := range []client.Reader{s.cached, s.live} {
		got = new(T)
		err := reader.Get(ctx, client.ObjectKeyFromObject(want), got)
		if apierrors.IsNotFound(err) {
			if err = s.writer.Create(ctx, want.DeepCopyObject().(P)); err == nil {
				return "deleted", nil
			}
		}
		switch {
		case err == nil && intact(got) && holds(got.GetAnnotations(), want.GetAnnotations()):
			return "", nil
		case err != nil && (attempt > 0 || !apierrors.IsAlreadyExists(err)):
			return "", err
		}
	}
	how := ""
	if !intact(got) { // Different annotations are not tampering. They include spec.name, which changes without approval.
		how = "edited"
	}
	*spec(got) = *spec(want)
	got.SetLabels(merged(got.GetLabels(), want.GetLabels()))
	got.SetAnnotations(merged(got.GetAnnotations(), want.GetAnnotations()))
	got.SetOwnerReferences(want.GetOwnerReferences())
	if err := s.writer.Update(ctx, got); err != nil {
		return "", err
	}
	return how, nil
}

func holds(got, want map[string]string) bool { return maps.Equal(got, merged(got, want)) }

func merged(base, over map[string]string) map[string]string {
	all := map[string]string{}
	maps.Copy(all, base)
	maps.Copy(all, over)
	return all
}

// finding words what ensure has found out about an object.
func finding(what, how string) []string {
	if how == "" {
		return nil
	}
	return []string{what + " was " + how}
}
