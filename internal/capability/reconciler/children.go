package reconciler

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/telark/apiserver/internal/capability/render"
	"github.com/telark/apiserver/internal/capability/v1alpha3"
)

// A child is one of the objects that the operator may create for a Capability.
type child struct {
	kind, name string
	// live is empty until it has been read. wanted is nil if the spec does not call for the child.
	live, wanted client.Object
}

func newChild[T any, P interface {
	*T
	client.Object
}](kind, name string, wanted P) child {
	c := child{kind: kind, name: name, live: P(new(T))}
	if wanted != nil {
		c.wanted = wanted
	}
	return c
}

// A write creates, updates or deletes one child to match the spec.
type write func(context.Context, client.Client) error

func (r *reconciler) converge(ctx context.Context, owner *v1alpha3.Capability, rendered render.Children) error {
	children := []child{
		newChild("ConfigMap", rendered.ConfigMap.Name, rendered.ConfigMap),
		newChild("Deployment", owner.Name, rendered.Deployment),
		newChild("Service", owner.Name, rendered.Service),
		newChild("HorizontalPodAutoscaler", owner.Name, rendered.Autoscaler),
		newChild("Ingress", owner.Name, rendered.Ingress),
	}
	if r.monitors.installed() {
		monitor := newChild(render.ServiceMonitorKind.Kind, owner.Name, rendered.ServiceMonitor)
		monitor.live.GetObjectKind().SetGroupVersionKind(render.ServiceMonitorKind)
		children = append(children, monitor)
	}
	writes := make([]write, len(children))
	for i, c := range children {
		var err error
		if writes[i], err = r.plan(ctx, owner, c); c.failure(err) != nil {
			return c.failure(err)
		}
	}
	for i, c := range children {
		if writes[i] == nil {
			continue
		}
		if err := c.failure(writes[i](ctx, r.live)); err != nil {
			return err
		}
		log.FromContext(ctx).Info("Wrote a child", "kind", c.kind, "removed", c.wanted == nil)
	}
	return nil
}

func (c child) failure(err error) error {
	if err == nil || c.kind == render.ServiceMonitorKind.Kind && isUninstalled(err) {
		return nil
	}
	return fmt.Errorf("%s %q: %w", c.kind, c.name, err)
}

// plan returns the write that a child needs, if any, once a dry-run has shown that it would pass.
func (r *reconciler) plan(ctx context.Context, owner *v1alpha3.Capability, c child) (write, error) {
	var needed write
	err := r.live.Get(ctx, client.ObjectKey{Namespace: owner.Namespace, Name: c.name}, c.live)
	ours := metav1.IsControlledBy(c.live, owner)
	switch {
	case client.IgnoreNotFound(err) != nil:
		return nil, err
	case c.wanted == nil && !ours:
		return nil, nil
	case c.wanted == nil:
		needed = func(ctx context.Context, to client.Client) error {
			return client.IgnoreNotFound(to.Delete(ctx, c.live, client.Preconditions{UID: new(c.live.GetUID())}))
		}
	case apierrors.IsNotFound(err):
		needed = func(ctx context.Context, to client.Client) error { return to.Create(ctx, copyOf(c.wanted)) }
	case !ours:
		return nil, faultf(reasonNameTaken, "%s %q exists and is not this Capability's; remove it, or give the Capability another name", c.kind, c.name)
	default:
		return r.planUpdate(ctx, c)
	}
	if err := needed(ctx, client.NewDryRunClient(r.live)); err != nil {
		return nil, err
	}
	return needed, nil
}

// planUpdate uses an update and not an apply. An apply would keep what others have added, such as a container.
func (r *reconciler) planUpdate(ctx context.Context, c child) (write, error) {
	next := replacement(c.live, c.wanted)
	if same(c.live, next) {
		return nil, nil
	}
	// Send a dry-run to see whether the update changes anything after the server's defaults and webhooks.
	outcome := copyOf(next)
	if err := r.live.Update(ctx, outcome, client.DryRunAll); err != nil || same(c.live, outcome) {
		return nil, err
	}
	return func(ctx context.Context, to client.Client) error { return to.Update(ctx, next) }, nil
}
