package observer

import (
	"context"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// lookupTimeout keeps a create well within the webhook's own timeout.
const lookupTimeout = 500 * time.Millisecond

// futile reports whether a write is bound to fail, or to do nothing. kube-apiserver finds that out only after admission.
func (o *Observer) futile(ctx context.Context, w write) bool {
	before, _ := w.before.(metav1.Object)
	after, _ := w.after.(metav1.Object)
	switch {
	case after == nil:
		return before.GetDeletionTimestamp() != nil
	case before != nil:
		return after.GetResourceVersion() != "" && after.GetResourceVersion() != before.GetResourceVersion()
	case after.GetName() == "":
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	_, err := o.objects.Resource(schema.GroupVersionResource(w.Resource)).Namespace(w.Namespace).Get(ctx, after.GetName(), metav1.GetOptions{})
	return err == nil
}
